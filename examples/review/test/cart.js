import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("adds the items", () => assert.equal(total([{ price: 250, quantity: 2 }]), 500));
test("a discount leaves whole cents", () => assert.equal(total([{ price: 999, quantity: 1 }], 50), 500));
