export const total = (lines) => lines.reduce((cents, { price, quantity }) => cents + price * quantity, 0);
