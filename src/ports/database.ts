export interface Keyed {
  id: string;
}

export type Scalar = string | number | boolean | null;

/** The fields of a row that can be compared and sorted. */
export type Field<Row> = { [K in keyof Row]-?: Row[K] extends Scalar ? K : never }[keyof Row] & string;

/** A range never matches null. */
export type Condition<Value> = Value | { in: readonly Value[] } | { gt?: Value; gte?: Value; lt?: Value; lte?: Value };

/** Every condition must hold. */
export type Where<Row> = { [K in Field<Row>]?: Condition<Row[K]> };

interface Query<Row> {
  orderBy?: readonly Field<Row>[];
  descending?: boolean;
  limit?: number;
}

/**
 * Rows of JSON, by id. Each call is atomic for each row, and there are no transactions, so that SQLite and MongoDB
 * behave alike and hold no logic. A call throws `UnavailableError` when the database is down, locked or full.
 */
export interface Table<Row extends Keyed> {
  get(id: string): Promise<Row | undefined>;
  find(where: Where<Row>, query?: Query<Row>): Promise<Row[]>;
  /** Stops counting at `limit`. */
  count(where: Where<Row>, limit?: number): Promise<number>;
  distinct<K extends Field<Row>>(field: K, where: Where<Row>): Promise<Row[K][]>;
  /** False, with nothing changed, if the id is taken. */
  insert(row: Row): Promise<boolean>;
  /** Inserts or replaces each. */
  put(...rows: Row[]): Promise<void>;
  /** Replaces the given fields of one row if it matches, and returns it as it then is. */
  patch(where: Where<Row> & Keyed, changes: Partial<Row>): Promise<Row | undefined>;
  /** Replaces the given fields of every row that matches, and counts those rows. */
  update(where: Where<Row>, changes: Partial<Row>): Promise<number>;
  /** Adds to the numbers in a row's `counts`, having first inserted `row`, with no counts, if its id is free. */
  tally(row: Omit<Row, 'counts'> & Keyed, amounts: Record<string, number>): Promise<void>;
  delete(where: Where<Row>): Promise<number>;
}

export interface Database {
  /** For people: "SQLite at ./data/coterie.db". No credentials. */
  readonly label: string;
  /** Undefined where that is a server's business, and cannot be told from here. */
  readonly encrypted?: boolean;
  /** `parse` validates each row that is read. */
  table<Row extends Keyed>(name: string, parse: (row: unknown) => Row): Table<Row>;
  /** Creates what is missing of a table and its indexes. Safe to repeat, and to race. */
  createTable(name: string, indexes: readonly (readonly string[])[]): Promise<void>;
  /** Removes the traces of deleted rows from the database's files, as far as it can. */
  scrub(): Promise<void>;
  /** Reads all of the database's files, and throws if they are damaged. Only where no server sees to that. */
  verify?(): Promise<void>;
  ping(): Promise<void>;
  close(): Promise<void>;
}
