import { UsageError } from '../src/domain/errors.js';
import { characterKey, LONGEST_CHARACTER } from '../src/features/characters.js';
import { loadMember } from '../src/store/spaces.js';
import { plain } from '../src/text/format.js';
import { inEnglish } from '../src/text/messages.js';
import { defineCommand } from './shared/command.js';
import { paragraphs, typed } from './shared/format.js';

export const character = defineCommand({
  name: 'character',
  description: inEnglish('command.character'),
  details: inEnglish('command.character.details'),
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'description', description: inEnglish('command.character.description'), type: 'text' }],
  examples: ['character Wren, a runaway squire, good at swords and lying', 'character none'],
  async run(context, { description }) {
    const { core, space, cast, actor, t } = context;
    const { characters } = core.store;
    const id = characterKey(space.id, cast.id, actor.id);
    if (description?.toLowerCase() === 'none') {
      await characters.delete({ id });
      await core.store.database.scrub();
      return { text: t('memory.removed') };
    }
    if (cast.kind !== 'fiction') throw new UsageError(t('character.noStory'));
    if (description) {
      if (description.length > LONGEST_CHARACTER)
        throw new UsageError(t('limit.lineLength', { most: LONGEST_CHARACTER }));
      if ((await loadMember(core.store, space.id, actor.id)).optedOut) throw new UsageError(t('memory.optedOut'));
      await characters.put({
        id,
        space: space.id,
        cast: cast.id,
        person: actor.id,
        text: description,
        storedAt: core.clock.now(),
      });
    }
    const { text } = (await characters.get(id)) ?? {};
    const how = t('character.how', { command: typed(context, 'character') });
    return { text: text ? paragraphs(t('character.yours'), `> ${plain(text)}`) : how };
  },
});
