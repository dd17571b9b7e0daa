/** A failure that someone can act on. Its message names the cause and the remedy, and is shown without a stack trace. */
export class CoterieError extends Error {}

/** Wrong usage, settings or input files. The command line exits with status 2. */
export class UsageError extends CoterieError {}

/** The database or the queue cannot be used right now. Work that meets this is tried again, never set aside. */
export class UnavailableError extends CoterieError {}

/** With `limit` the model was not asked, and the message is the reason, which people may be told. */
export const MODEL_FAULTS = [
  'unreachable',
  'timeout',
  'key',
  'credit',
  'rate',
  'model',
  'request',
  'empty',
  'limit',
] as const;
export type ModelFault = (typeof MODEL_FAULTS)[number];

/** The message is for the operator and may name hosts; channels are told only about the `fault`. */
export class ModelError extends CoterieError {
  constructor(
    readonly fault: ModelFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/**
 * `refused`: the platform said no, and would again. `unsure`: a 5xx, a timeout or a dropped connection,
 * after which a post may or may not be in the channel.
 */
export class PlatformError extends CoterieError {
  constructor(
    readonly outcome: 'refused' | 'unsure',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For something encrypted that the operator's key, or the lack of one, does not open. */
export function keyError(what: string, key: string | undefined): UsageError {
  const cause = key ? 'COTERIE_ENCRYPTION_KEY is not its key' : 'COTERIE_ENCRYPTION_KEY is not set';
  return new UsageError(
    `${what} is encrypted, and ${cause}. Nothing was changed. Set it to the key that it was made with, which "coterie init" wrote to .env.`,
  );
}
