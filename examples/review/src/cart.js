export function total(items, discountPercent = 0) {
  const sum = items.reduce((cents, { price, quantity }) => cents + price * quantity, 0);
  return sum * (1 - discountPercent / 100);
}
