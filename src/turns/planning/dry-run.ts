import type { Cast } from '../../domain/cast.js';
import { type Conduct, Room } from '../../domain/channel.js';
import { IDLE_LIMIT } from '../../domain/conversation.js';
import type { Decision } from '../../domain/decision.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import { Bond } from '../../domain/space.js';
import { withGuidance } from '../../learning/guide.js';
import { type Knowledge, knowledgeOf } from '../../learning/knowledge.js';
import { starterArchetypes, starterPlaybooks } from '../../learning/starters.js';
import { advance } from '../../routing/advance.js';
import { decide, read } from '../../routing/decide.js';
import { hear } from '../../routing/hear.js';
import type { SignalReader } from '../../routing/signals/reader.js';
import type { Situation, Utterance } from '../../routing/situation.js';
import { firstCourse } from '../../routing/stages.js';
import { sense } from './sense.js';

export type DryRun = (said: Pick<Utterance, 'author' | 'text' | 'at'>) => Promise<Decision>;

interface DryRunOptions extends Pick<Situation, 'hasRouter' | 'random'> {
  cast: Cast;
  conduct: Conduct;
  signals: SignalReader;
  /** What a space has learned. Without it, the cast's starters apply. */
  knowledge?: Knowledge;
  /** The key of an archetype to take everyone for from their first message, to preview its playbook. */
  archetype?: string;
}

/** One channel's decisions, made by the code of a live turn, with its state in memory and no chat model. */
export function dryRun({ signals, knowledge, archetype, ...setting }: DryRunOptions): DryRun {
  const { cast } = setting;
  const pupil = {
    knowledge:
      knowledge ?? knowledgeOf(cast, starterArchetypes(LOCAL_SPACE, cast), starterPlaybooks(LOCAL_SPACE, cast)),
    messages: 1,
    remembered: archetype ?? null,
    optedOut: false,
    experiments: false,
  };
  const bonds = new Map<string, Bond>();
  let room = Room.parse({});
  let course = firstCourse(cast);
  let answeredAt = Number.POSITIVE_INFINITY;

  return async (said) => {
    if (said.at - answeredAt > IDLE_LIMIT) course = firstCourse(cast);
    const situation: Situation = {
      ...setting,
      room,
      course,
      bond: bonds.get(said.author.id) ?? Bond.parse({}),
      alone: false,
      transitions: {},
      said: { ...said, repliesTo: null, mentionsBot: false, mentionsPeople: false, request: null },
    };
    const hearing = hear(situation);
    const reading = withGuidance(read(situation, hearing, await sense(signals, situation, hearing)), pupil);
    const decision = decide(reading);
    const after = advance(situation, reading, decision);
    room = after.room;
    if (decision.speakers.length > 0) {
      course = { ...after.course, arrival: null };
      bonds.set(said.author.id, after.bond);
      answeredAt = said.at;
    }
    return decision;
  };
}
