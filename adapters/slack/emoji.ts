/** Slack knows emoji by name. These are the ones that people steer with and the cast reacts with. */
const CHARACTERS = new Map([
  ['+1', '👍'],
  ['thumbsup', '👍'],
  ['-1', '👎'],
  ['thumbsdown', '👎'],
  ['x', '❌'],
  ['tada', '🎉'],
  ['muscle', '💪'],
  ['heart', '❤️'],
  ['eyes', '👀'],
  ['clap', '👏'],
  ['raised_hands', '🙌'],
  ['pray', '🙏'],
  ['wave', '👋'],
  ['fire', '🔥'],
  ['bulb', '💡'],
  ['white_check_mark', '✅'],
  ['thinking_face', '🤔'],
  ['slightly_smiling_face', '🙂'],
  ['smile', '😄'],
  ['joy', '😂'],
  ['cry', '😢'],
  ['sob', '😭'],
]);

export function characterOf(name: string): string | undefined {
  return CHARACTERS.get(name.replace(/::skin-tone-\d$/, ''));
}

export function nameOf(character: string): string | undefined {
  return [...CHARACTERS].find(([, known]) => known === character)?.[0];
}
