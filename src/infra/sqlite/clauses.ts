import { type Comparison, changedFields, comparisonsOf, filtersById, plainName } from '../conditions.js';

export type Parameter = string | number | null;

export interface Clause {
  text: string;
  parameters: Parameter[];
}

/** Of every table. */
export const COLUMNS = '(id TEXT PRIMARY KEY NOT NULL, data TEXT NOT NULL)';

/** Values travel as JSON, so that they compare exactly as the stored ones do, whatever characters they hold. */
export const VALUE = "(? ->> '$')";

const SIGNS = { eq: '=', gt: '>', gte: '>=', lt: '<', lte: '<=' };

/** An index is used only where a query spells its expression the same way. */
export function expression(field: string): string {
  return field === 'id' ? 'id' : `(data ->> '$.${plainName(field)}')`;
}

function compare({ field, operator, value }: Comparison, byId: boolean): Clause {
  // A leading plus keeps SQLite from using an index for the term.
  const left = `${byId && field !== 'id' ? '+' : ''}${expression(field)}`;
  if (operator === 'notNull') return { text: `${left} IS NOT NULL`, parameters: [] };
  if (value === null) return { text: `${left} IS NULL`, parameters: [] };
  const parameters = [JSON.stringify(value)];
  if (operator !== 'in') return { text: `${left} ${SIGNS[operator]} ${VALUE}`, parameters };
  const listed = `${left} IN (SELECT value FROM json_each(?))`;
  return { text: value.includes(null) ? `(${listed} OR ${left} IS NULL)` : listed, parameters };
}

/** `byId` keeps SQLite from using an index, where the rows are named already. */
export function whereClause(where: object, byId = false): Clause {
  const comparisons = comparisonsOf(where);
  const clauses = comparisons.map((comparison) => compare(comparison, byId || filtersById(comparisons)));
  return {
    text: clauses.length > 0 ? `WHERE ${clauses.map((clause) => clause.text).join(' AND ')}` : '',
    parameters: clauses.flatMap((clause) => clause.parameters),
  };
}

export function orderClause(fields: readonly string[], descending: boolean): string {
  const terms = fields.map((field) => `${expression(field)} ${descending ? 'DESC' : 'ASC'}`);
  return terms.length > 0 ? `ORDER BY ${terms.join(', ')}` : '';
}

export function setClause(changes: object): Clause {
  const fields = changedFields(changes);
  return {
    text: `SET data = json_set(data${fields.map(([field]) => `, '$.${field}', json(?)`).join('')})`,
    parameters: fields.map(([, value]) => JSON.stringify(value)),
  };
}
