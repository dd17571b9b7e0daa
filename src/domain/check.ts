/** One line of `coterie doctor`. */
export interface Check {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  /** What was found and, unless all is well, the remedy. */
  detail: string;
  /** The spaces that the bot was found to be in. */
  spaces?: string[];
}
