import type { Policy } from '../domain/policy.js';
import { Space } from '../domain/space.js';
import type { Database } from '../ports/database.js';
import { ERASED_AFTER_DAYS } from '../privacy/removal.js';
import { retentionOf } from '../store/spaces.js';
import type { Settings } from './settings.js';
import { hasEndpoint } from './settings.js';

const STYLE =
  'body{max-width:42rem;margin:2rem auto;padding:0 1rem;font:1rem/1.5 system-ui,sans-serif}:root{color-scheme:light dark}';

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The address of a server on the operator's own network is nobody else's business. */
function providerAt(url = 'https://api.openai.com'): string {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' ? hostname : 'a server that the operator has chosen';
}

function audioRecipients(settings: Settings): string[] {
  const provider = providerAt(settings.COTERIE_AUDIO_URL ?? settings.OPENAI_BASE_URL);
  return [
    settings.COTERIE_TRANSCRIPTION_MODEL &&
      `Voice messages in a channel where the cast listens are sent to ${provider}, to be turned into text.`,
    settings.COTERIE_SPEECH_MODEL && `A reply that is said aloud is sent to ${provider}, to be turned into speech.`,
  ].flatMap((line) => line || []);
}

function sections(settings: Settings, policy: Policy, database: Database): Record<string, string[]> {
  const provider = hasEndpoint(settings) && providerAt(settings.OPENAI_BASE_URL);
  const cap = policy.maxRetentionDays;
  const usual = retentionOf(policy, Space.parse({ id: '' }));
  const embedsThere = !['local', 'off'].includes(settings.COTERIE_EMBEDDINGS);
  const encryption = {
    true: 'It is encrypted at rest.',
    false: 'Coterie does not encrypt it.',
    undefined: "Its encryption at rest is the operator's responsibility.",
  }[`${database.encrypted}`];
  return {
    'What is kept': [
      `Your messages to the cast, the text of your files and voice messages, images that you upload to Coterie itself, your display name and id, the replies, why they were given, the cast's notes on you, and your ratings: for ${usual} days. A space's admins can choose another time, ${cap === null ? 'or keep them until you erase them' : `of at most ${cap} days`}.`,
      'Other talk in a channel where the cast listens: for at most a day, as context. To write a reply, the cast also reads further up the channel, and stores none of that.',
      'How well the cast knows you, and how gently it should speak to you: until you erase it.',
      'Counts of how much you have used the model, under a hash of your id: for 30 days.',
      `When a server or workspace removes the bot, all of its data is erased after ${ERASED_AFTER_DAYS} days.`,
    ],
    'What it is used for': [
      'To answer you, and to remember you. A thing is recalled in a channel only if everyone who can read that channel could read where it was said.',
      policy.learning
        ? 'To learn which persona and tone help which kind of writer. You are matched to an archetype by how you write. What is learned stays in that space, names nobody and quotes nothing.'
        : 'Learning from conversations is switched off.',
      'Coterie trains no language model on your messages.',
    ],
    'Who receives it': [
      provider
        ? `To write replies, summaries and notes${embedsThere ? ', and to search memory' : ''}, messages, their files and display names are sent to the model "${settings.COTERIE_MODEL}" at ${provider}, whose own terms then apply.`
        : "The model runs on the operator's own machine, so no typed message is sent to a model provider.",
      ...audioRecipients(settings),
      `The operator can read the database. ${encryption}`,
      "A space's admins can see what was said to the cast in the shared channels that they can read, and how it was read, without its author's name.",
    ],
    'What you can do': [
      '/privacy shows what is kept about you, and your archetype. On Slack, commands begin with /coterie.',
      '/privacy download gives you a copy, and /privacy opt-out stops the cast remembering you.',
      '/memory shows and corrects the notes on you.',
      '/forget erases your data in that space. Deleting a message erases it too, with what was written from it.',
    ],
    Contact: [settings.COTERIE_CONTACT ?? 'Ask an admin of your server or workspace who runs this bot.'],
  };
}

/** A privacy policy for an operator to link to, which says what this installation really does. */
export function privacyPage(settings: Settings, policy: Policy, database: Database): string {
  const body = Object.entries(sections(settings, policy, database)).map(
    ([heading, lines]) => `<h2>${heading}</h2>\n${lines.map((line) => `<p>${escaped(line)}</p>`).join('\n')}`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Privacy · Coterie</title>
<style>${STYLE}</style>
<main>
<h1>Privacy</h1>
<p>This bot runs Coterie, a cast of AI personas for group chats. Each server, workspace, or person's Discord DMs is a space of its own, and nothing crosses between spaces.</p>
${body.join('\n')}
</main>
</html>
`;
}
