import assert from "node:assert/strict";
import test from "node:test";
import { listOrders } from "../src/api/orders.js";

const PUBLISHED = { id: "number", status: "string", total: "number" };

test("/orders keeps the fields that published apps read", () => {
  const [order] = listOrders();
  for (const [field, type] of Object.entries(PUBLISHED)) {
    assert.equal(typeof order[field], type, `/orders has lost its field "${field}".`);
  }
});
