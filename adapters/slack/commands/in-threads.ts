import { SLASH_COMMAND } from '../manifest.js';

/** Slack has no slash commands in a thread, so there Coterie's own lines name each command as a mention. */
export function wordedFor(root: string | undefined, markdown: string): string {
  return root ? markdown.replaceAll(`\`${SLASH_COMMAND} `, '`@Coterie /') : markdown;
}
