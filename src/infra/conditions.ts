import type { Scalar } from '../ports/database.js';

const BOUNDS = ['gt', 'gte', 'lt', 'lte'] as const;

/** One comparison, in the form that both databases translate. */
export type Comparison = { field: string } & (
  | { operator: 'eq'; value: Scalar }
  | { operator: 'in'; value: Scalar[] }
  | { operator: 'notNull'; value: null }
  | { operator: (typeof BOUNDS)[number]; value: NonNullable<Scalar> }
);

/** Names of tables and fields become part of a query's text, so only plain ones pass. */
export function plainName(name: string): string {
  if (!/^[a-z]\w*$/i.test(name)) throw new TypeError(`Not a name for a table or a field: ${JSON.stringify(name)}`);
  return name;
}

function scalar(field: string, value: unknown): Scalar {
  if (value === null || ['string', 'number', 'boolean'].includes(typeof value)) return value as Scalar;
  throw new TypeError(`The condition on "${field}" must be a value, a list or a range.`);
}

function comparisonsOn(field: string, condition: unknown): Comparison[] {
  if (typeof condition !== 'object' || condition === null) {
    return [{ field, operator: 'eq', value: scalar(field, condition) }];
  }
  const given = Object.entries(condition).filter(([, value]) => value !== undefined);
  if (given.length === 0) return [{ field, operator: 'notNull', value: null }];
  return given.map(([name, operand]): Comparison => {
    if (name === 'in' && Array.isArray(operand)) {
      return { field, operator: 'in', value: operand.map((each) => scalar(field, each)) };
    }
    const operator = BOUNDS.find((bound) => bound === name);
    if (!operator) throw new TypeError(`The condition on "${field}" has an unknown operator.`);
    const value = scalar(field, operand);
    return value === null ? { field, operator: 'in', value: [] } : { field, operator, value };
  });
}

/** A condition that is `undefined` is refused, because ignoring it could widen a `delete` to the whole table. */
export function comparisonsOf(where: object): Comparison[] {
  return Object.entries(where).flatMap(([field, condition]) => comparisonsOn(plainName(field), condition));
}

/** Such a query should use the id index. Left alone, a query planner may pick another and scan far more rows. */
export function filtersById(comparisons: Comparison[]): boolean {
  return comparisons.some(({ field, operator }) => field === 'id' && (operator === 'eq' || operator === 'in'));
}

/** The fields that a `patch` or an `update` sets. A row's id never changes. */
export function changedFields(changes: object): [field: string, value: unknown][] {
  return Object.entries(changes)
    .filter(([field, value]) => field !== 'id' && value !== undefined)
    .map(([field, value]) => [plainName(field), value]);
}
