import type { ChatMessage } from '../../ports/model.js';

/** After this many tokens of an earlier reply, going on with it is discouraged. */
const RUN = 3;

/**
 * A small model likes to say again, word for word, what it said before or was shown as a sample. Given the answer so
 * far, the function returned lists the tokens that would continue such a copy.
 */
export function findEchoes(earlier: number[][]): (answer: number[]) => number[] {
  const following = new Map<string, number[]>();
  for (const tokens of earlier) {
    for (const [start, next] of tokens.slice(RUN).entries()) {
      const run = tokens.slice(start, start + RUN).join();
      following.set(run, [...(following.get(run) ?? []), next]);
    }
  }
  return (answer) => following.get(answer.slice(-RUN).join()) ?? [];
}

/** Its own earlier replies, and others' that it is shown in quotation marks. Figures must be repeated exactly, so they are left out. */
export function notToCopy(messages: ChatMessage[]): string[] {
  return messages
    .flatMap(({ role, content }) => (role === 'assistant' ? content : (content.match(/(?<=")[^"\n]+(?=")/g) ?? [])))
    .flatMap((text) => text.split(/\d[\d.,]*/));
}
