const AND = new Intl.ListFormat('en');

/** `a, b, and c` */
export function listed(items: readonly string[]): string {
  return AND.format(items);
}

/** `1 use`, `1,200 uses` */
export function counted(count: number, thing: string): string {
  return `${count.toLocaleString('en')} ${thing}${count === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
