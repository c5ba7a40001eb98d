import { Problem } from '../model/problem.ts';

const AMOUNT = /^\$?\s*(-?(?:\d{1,3}(?:[,_]\d{3})+|\d*)(?:\.\d+)?)\s*([km]?)$/i;
const FACTORS: Record<string, number> = { k: 1000, m: 1_000_000 };

/** Reads `5`, `$2.50`, `100,000`, `500k` or `1.5M`. */
export function parseAmount(text: string): number {
  const [, digits = '', unit = ''] = AMOUNT.exec(text.trim()) ?? [];
  if (!/\d/.test(digits))
    throw new Problem('usage', `"${text}" is not a number. Write it as in 5, 2.50 or 500k.`);
  const amount = Number(digits.replace(/[,_]/g, ''));
  return unit ? Math.round(amount * (FACTORS[unit.toLowerCase()] ?? 1)) : amount;
}
