// What a program gets from `import … from 'coterie'`. All of it must keep working in every later release.
export { CoterieError, UsageError } from '../domain/errors.js';
export { startCoterie } from './coterie.js';
export type * from './types.js';
