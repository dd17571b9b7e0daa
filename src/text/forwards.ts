/** Forwarded words are someone else's, so they follow as a quotation, which addresses nobody. */
export function withForwards(own: string, forwarded: string[]): string {
  const quotations = forwarded.filter(Boolean).map((text) => text.replace(/^/gm, '> '));
  return [own, ...quotations].filter(Boolean).join('\n');
}
