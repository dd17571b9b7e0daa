const CENTS = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const FRACTION = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumSignificantDigits: 2 });

/** A reply can cost a hundredth of a cent, which should not read as nothing. */
export function dollars(amount: number): string {
  return (amount > 0 && amount < 0.01 ? FRACTION : CENTS).format(amount);
}
