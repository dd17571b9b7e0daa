import { UnavailableError } from './domain/errors.js';

const LATE = Symbol('late');

async function race<Result>(ms: number, work: Promise<Result>): Promise<Result | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof LATE>((resolve) => {
    timer = setTimeout(resolve, ms, LATE);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Throws `UnavailableError` if `work` takes longer than `ms`. The work itself goes on. */
export async function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  const result = await race(ms, work);
  if (result === LATE) throw new UnavailableError(`no answer within ${ms / 1000} s`);
  return result;
}

/** Undefined if `work` takes longer than `ms`. The work itself goes on. */
export async function ifWithin<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const result = await race(ms, work);
  return result === LATE ? undefined : result;
}
