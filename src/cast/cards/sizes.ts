import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';

export function tooMuchText(): UsageError {
  return new UsageError(
    `The card's text is larger than the limit of ${LIMITS.castFileBytes / 1024} KB for a persona. Shorten it, or its lorebook, in a card editor.`,
  );
}

export function checkTextSize(bytes: number): void {
  if (bytes > LIMITS.castFileBytes) throw tooMuchText();
}

/** Refuses a file by its name and size alone, before it is read or fetched. */
export function checkCardSize({ name, size }: { name: string; size: number }): void {
  if (/\.json$/i.test(name)) checkTextSize(size);
  if (size <= LIMITS.imageBytes) return;
  throw new UsageError(
    `The card is larger than the limit of ${LIMITS.imageBytes / 1024 / 1024} MB. Export it as JSON, or with a smaller picture.`,
  );
}
