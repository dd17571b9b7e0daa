import { emojiToName, gemoji } from 'gemoji';

function keyOf(name: string): string {
  return name.replace(/::skin-tone-\d$/, '').replace(/\b[ -]/g, '_');
}

/** Slack knows an emoji by name: mostly GitHub's, or else Unicode's description of it. */
const CHARACTERS = new Map([
  ...gemoji.map(({ description, emoji }) => [keyOf(description), emoji] as const),
  ...gemoji.flatMap(({ names, emoji }) => names.map((name) => [keyOf(name), emoji] as const)),
  ['thumbsup_all', '👍'],
  ['white_frowning_face', '☹️'],
]);

/** Without its skin tone. Undefined for a workspace's own emoji. */
export function characterOf(name: string): string | undefined {
  return CHARACTERS.get(keyOf(name));
}

export function nameOf(character: string): string | undefined {
  return emojiToName[character];
}
