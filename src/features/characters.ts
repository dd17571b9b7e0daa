import { z } from 'zod';
import { USER } from '../cast/prompt.js';
import type { Feature, PromptParts } from '../core/feature.js';
import type { History, TurnContext } from '../core/turn.js';
import type { Table } from '../ports/database.js';
import { isoTime } from '../text/dates.js';
import { label, quote } from '../text/format.js';
import { trimToTokens } from '../text/tokens.js';

export const LONGEST_CHARACTER = 1500;
const MOST_PLAYERS = 6;

/** Whom a person plays in one cast's story, in their own words. */
const Character = z.object({
  id: z.string(),
  space: z.string(),
  cast: z.string(),
  person: z.string(),
  text: z.string(),
  storedAt: z.number(),
});

declare module '../store/store.js' {
  interface Tables {
    characters: Table<z.infer<typeof Character>>;
  }
}

export function characterKey(space: string, cast: string, person: string): string {
  return JSON.stringify([space, cast, person]);
}

/** Where a story begins with a player's message, nobody has seen the greeting. */
function opening({ cast, said }: TurnContext, { messages, leftOut }: History): string[] {
  const greeting = cast.personas.find((persona) => persona.greeting && !persona.muted)?.greeting;
  const hasBegun = leftOut.older || messages.some(({ persona }) => cast.personas.some(({ id }) => id === persona));
  if (!greeting || hasBegun) return [];
  const scene = greeting.replace(USER, () => label(said.author.name));
  return [quote('The opening scene, which the players have not been told yet', scene)];
}

async function storyPrompt(context: TurnContext, reading: Promise<History>): Promise<PromptParts> {
  const { core, space, cast, room, said } = context;
  const players = [said.author, ...room.people.filter(({ id }) => id !== said.author.id).reverse()].slice(
    0,
    MOST_PLAYERS,
  );
  const [described, history] = await Promise.all([
    core.store.characters.find({ id: { in: players.map(({ id }) => characterKey(space.id, cast.id, id)) } }),
    reading,
  ]);
  const lines = players.flatMap(({ id, name }) =>
    described
      .filter(({ person }) => person === id)
      .map(({ text }) => quote(`The character of ${name}, in their words`, text)),
  );
  const all = [...lines, ...opening(context, history)];
  return { background: (_reply, maxTokens) => all.map((line) => trimToTokens(line, maxTokens / all.length)) };
}

/** In fiction, personas are told whom each player plays, and how the story opens. */
export const characters: Feature = {
  tables: { characters: Character },
  prompt: (context, history) => (context.cast.kind === 'fiction' ? storyPrompt(context, history) : {}),
  erase: async ({ store }, { where: { space, person, storedAt, channel, conversation } }) =>
    channel === undefined && conversation === undefined
      ? store.characters.delete({ space, ...(person && { person }), ...(storedAt && { storedAt }) })
      : 0,
  eraseCast: async ({ store }, which) => void (await store.characters.delete(which)),
  async *personalData(store, whose) {
    for (const { storedAt, cast, text } of await store.characters.find(whose))
      yield { kind: 'character', at: isoTime(storedAt), cast, text };
  },
};
