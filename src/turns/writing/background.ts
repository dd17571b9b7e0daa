import type { Core } from '../../core.js';
import type { Memory } from '../../domain/memory.js';
import type { Message } from '../../domain/message.js';
import { READERS_UNKNOWN } from '../../domain/message.js';
import { type Briefing, consultMemory } from '../../memory/briefing.js';
import { gistOf } from '../../memory/gist.js';
import type { Audience } from '../../privacy/audience.js';
import { audienceOf } from '../../privacy/audience.js';
import type { Shown } from '../../privacy/echoes.js';
import { savePlace } from '../../privacy/places.js';
import type { Stored } from '../../privacy/reconcile.js';
import { noteAsStored, readCurrent, summaryAsStored } from '../../privacy/reconcile.js';
import { contentOf } from '../../prompts/transcript.js';
import { lastConversation, openAt } from '../../records/conversations.js';
import { MAX_CHARACTERS } from '../../routing/signals/meaning.js';
import type { Scene } from '../planning/scene.js';
import type { Opened } from './attachments.js';
import { openAttachments } from './attachments.js';
import { type History, readHistory } from './history.js';

/** What the speakers of a turn have before them, whoever they turn out to be. */
export interface Background {
  history: History;
  memory: Briefing;
  opened: Opened;
}

type Past = Omit<Background, 'opened'>;

/** Who will read the replies. If the channel has turned out not to be what its event said, it is followed. */
async function readAudience(core: Core, { channel, burst, member }: Scene): Promise<Audience> {
  const unknown = burst.some(({ readersVersion }) => readersVersion === READERS_UNKNOWN);
  const audience = await audienceOf(
    core,
    channel,
    unknown ? { ...channel.place, unknown } : channel.place,
    member.person,
  );
  if (audience.place.kind !== channel.place.kind) {
    await core.store.messages.update({ id: { in: burst.map(({ id }) => id) } }, { readersVersion: READERS_UNKNOWN });
    await savePlace(core.store, audience.place, undefined);
  }
  return audience;
}

function recalledIn({ recalled, lastSaid }: Briefing): Memory[] {
  return [...recalled.flatMap(({ memory, companion }) => (companion ? [memory, companion] : memory)), ...lastSaid];
}

function messagesIn({ messages, quoted }: History): Message[] {
  return quoted ? [...messages, quoted] : messages;
}

function storedIn({ history, memory }: Past): Stored[] {
  const summary = history.conversation?.summary ? [summaryAsStored(history.conversation)] : [];
  return [...summary, ...messagesIn(history), ...recalledIn(memory), ...memory.notes.map(noteAsStored)];
}

function keepOnly({ history, memory }: Past, keep: (item: Stored) => boolean): Past {
  const { conversation, summary, messages, quoted } = history;
  return {
    history: {
      ...history,
      summary: conversation && summary && keep(summaryAsStored(conversation)) ? summary : '',
      messages: messages.filter(keep),
      quoted: quoted && keep(quoted) ? quoted : undefined,
    },
    memory: {
      notes: memory.notes.filter((note) => keep(noteAsStored(note))),
      recalled: memory.recalled
        .filter((hit) => keep(hit.memory))
        .map((hit) => (hit.companion && keep(hit.companion) ? hit : { ...hit, companion: undefined })),
      lastSaid: memory.lastSaid.filter(keep),
    },
  };
}

async function readPast(core: Core, scene: Scene): Promise<Past> {
  const audience = readAudience(core, scene);
  let reads = 0;
  const read = async (): Promise<Past> => {
    // A comparison with the platform may have discarded the summary.
    const last = reads++ === 0 ? scene.last : await lastConversation(core.store, scene.channel.id);
    const reading = readHistory(core, scene, openAt(last, scene.burst[0].at));
    const [history, memory] = await Promise.all([
      reading,
      audience.then((readers) => consultMemory(core, scene, readers, reading)),
    ]);
    return { history, memory };
  };
  const { value, isCurrent } = await readCurrent(core, scene.gap, read, storedIn);
  return keepOnly(value, isCurrent);
}

/** All that the replies could repeat. */
export function shownIn({ history, memory, opened }: Background): Shown[] {
  return [
    ...[...opened.messages, ...messagesIn(history)].map(
      (message): Shown => ({ ...message, table: 'messages', source: message.id, text: contentOf(message) }),
    ),
    ...recalledIn(memory).map((row): Shown => ({ ...row, table: 'memories', source: row.id })),
    ...memory.notes.map((note): Shown => ({ ...note, table: 'notes', source: note.source ?? note.id })),
  ];
}

/** The slowest step of recall can run while the store is being read. */
function embedAhead({ memory }: Core, { situation }: Scene): void {
  const { said, cast, conduct } = situation;
  if (!conduct.flags.meaning || said.text.length > MAX_CHARACTERS) return;
  const gist = gistOf(said.text, cast);
  if (gist) memory.embedder?.embed([gist]).catch(() => undefined);
}

/** A message to a persona is nearly sure to be answered, so the past is read while the turn is being planned. */
function readAhead(core: Core, scene: Scene): Promise<Past> | undefined {
  if (scene.hearing.audience !== 'personas') return undefined;
  embedAhead(core, scene);
  const past = readPast(core, scene);
  // A turn that stays quiet never looks at it.
  past.catch(() => undefined);
  return past;
}

/** Gathered at the first call, so a turn that stays quiet fetches no file, and one that is planned again none twice. */
export function backgroundOf(core: Core, scene: Scene): () => Promise<Background> {
  const ahead = readAhead(core, scene);
  let background: Promise<Background> | undefined;
  return () => {
    background ??= Promise.all([
      ahead ?? readPast(core, scene),
      openAttachments(core, core.platform(scene.channel.platform), scene.burst),
    ]).then(([past, opened]) => ({ ...past, opened }));
    return background;
  };
}
