const rows = [{ id: 1, status: "paid", lines: [{ cents: 1250 }, { cents: 499 }] }];

/** The body of GET /orders. */
export function listOrders() {
  return rows.map((row) => ({
    id: row.id,
    status: row.status,
    total: row.lines.reduce((sum, line) => sum + line.cents, 0),
  }));
}
