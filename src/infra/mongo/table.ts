import type { mongo } from 'mongoose';
import type { Keyed, Table } from '../../ports/database.js';
import { changedFields, comparisonsOf, namesItsRows, plainName } from '../conditions.js';
import { explain, isDuplicate } from './errors.js';

export interface Stored extends mongo.Document {
  _id: string;
}

export interface Source {
  label: string;
  collection: mongo.Collection<Stored>;
  /** Set when reading from a snapshot. */
  session?: mongo.ClientSession;
}

const OPERATORS = { eq: '$eq', in: '$in', notNull: '$ne', gt: '$gt', gte: '$gte', lt: '$lt', lte: '$lte' };

export function storedName(field: string): string {
  return field === 'id' ? '_id' : plainName(field);
}

function toStored({ id, ...fields }: Keyed): Stored {
  return { _id: id, ...fields };
}

/** Every value sits under an operator of ours, so none can act as one. */
export function toFilter(where: object): mongo.Filter<Stored> {
  const filter: Record<string, object> = {};
  for (const { field, operator, value } of comparisonsOf(where)) {
    filter[storedName(field)] = { ...filter[storedName(field)], [OPERATORS[operator]]: value };
  }
  return filter;
}

function hintFor(where: object): { hint?: string } {
  return namesItsRows(comparisonsOf(where)) ? { hint: '_id_' } : {};
}

function toUpdate(changes: object): mongo.UpdateFilter<Stored> {
  return { $set: Object.fromEntries(changedFields(changes)) };
}

/** `$inc` would read a dot or a dollar in a name as a path or an operator. Here names are only ever data. */
function toTally(row: Keyed, amounts: Record<string, number>): mongo.Document[] {
  const sums = Object.entries(amounts).map(([name, amount]) => ({
    k: { $literal: name },
    v: { $add: [{ $ifNull: [{ $getField: { field: { $literal: name }, input: '$counts' } }, 0] }, amount] },
  }));
  const counts = { $mergeObjects: ['$counts', { $arrayToObject: [sums] }] };
  return [{ $replaceWith: { $mergeObjects: [{ $literal: toStored(row) }, '$$ROOT', { counts }] } }];
}

export function mongoTable<Row extends Keyed>(source: Source, parse: (row: unknown) => Row): Table<Row> {
  const { label, collection, session } = source;
  const toRow = ({ _id, ...fields }: Stored): Row => parse({ id: _id, ...fields });

  function explained<Result>(call: Promise<Result>): Promise<Result> {
    return call.catch((error) => Promise.reject(explain(error, label)));
  }

  return {
    async get(id) {
      const found = await explained(collection.findOne(toFilter({ id }), { session }));
      return found ? toRow(found) : undefined;
    },

    async find(where, { orderBy = [], descending = false, limit } = {}) {
      // To MongoDB a limit of 0 is no limit.
      if (limit === 0) return [];
      const sort = orderBy.map((field): [string, 1 | -1] => [storedName(field), descending ? -1 : 1]);
      const options = { session, sort: sort.length > 0 ? sort : undefined, limit, batchSize: limit, ...hintFor(where) };
      return (await explained(collection.find(toFilter(where), options).toArray())).map(toRow);
    },

    async count(where, limit) {
      return limit === 0 ? 0 : explained(collection.countDocuments(toFilter(where), { session, limit }));
    },

    async distinct(field, where) {
      return explained(collection.distinct(storedName(field), toFilter(where), { session }));
    },

    async insert(row) {
      try {
        await collection.insertOne(toStored(row));
        return true;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw explain(error, label);
      }
    },

    async put(...rows) {
      const writes = rows.map((row) => ({
        replaceOne: { filter: toFilter({ id: row.id }), replacement: toStored(row), upsert: true },
      }));
      if (writes.length > 0) await explained(collection.bulkWrite(writes));
    },

    async patch(where, changes) {
      const options = { returnDocument: 'after' } as const;
      const found = await explained(collection.findOneAndUpdate(toFilter(where), toUpdate(changes), options));
      return found ? toRow(found) : undefined;
    },

    async update(where, changes) {
      return (await explained(collection.updateMany(toFilter(where), toUpdate(changes), hintFor(where)))).matchedCount;
    },

    async tally(row, amounts) {
      await explained(collection.updateOne(toFilter({ id: row.id }), toTally(row, amounts), { upsert: true }));
    },

    async delete(where) {
      return (await explained(collection.deleteMany(toFilter(where), hintFor(where)))).deletedCount;
    },
  };
}
