import { total } from "../billing/totals.js";

export const orderResponse = ({ id, lines }) => ({ id, lines, total: total(lines) });
