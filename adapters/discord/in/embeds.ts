// What Discord shows beside a message's text. It comes back in Discord's markup, one string for each thing shown.

import type { APIEmbed, APIMessage, APIPoll, APIReaction } from 'discord.js';
import { ComponentType, MessageFlags } from 'discord.js';
import { counted, embedOf } from '../../../src/text/format.js';

/** The fields that any kind of component may show. */
interface Component {
  type?: number;
  content?: string;
  label?: string;
  description?: string | null;
  placeholder?: string;
  name?: string;
  url?: string;
  components?: Component[];
  accessory?: Component;
  items?: Component[];
  options?: Component[];
}

function linesOf(component: Component): string[] {
  const { type, content, label, description, placeholder, name, url, accessory, options = [] } = component;
  if (type === ComponentType.Button) return label ? [`[button: ${label}${url ? `, ${url}` : ''}]`] : [];
  if (type === ComponentType.File) return [`[file: ${name ?? 'unnamed'}]`];
  const choices = [placeholder, ...options.map((option) => option.label)].filter(Boolean);
  if (choices.length > 0) return [`[menu: ${choices.join(', ')}]`];
  if ('media' in component) return [description ? `[image: ${description}]` : '[image]'];
  const children = [...(component.components ?? component.items ?? []), ...(accessory ? [accessory] : [])];
  return content ? [content] : children.flatMap(linesOf);
}

function fromEmbed(embed: APIEmbed): string {
  const { type = 'rich', provider, author, title, description, url, fields = [], image, footer, timestamp } = embed;
  return embedOf(type === 'rich' ? 'embed' : 'link preview', [
    provider?.name,
    author?.name,
    title,
    url,
    description,
    ...fields.map(({ name, value }) => `${name}: ${value}`),
    ...(embed.components ?? []).flatMap(linesOf),
    image?.description && `[image: ${image.description}]`,
    footer?.text,
    timestamp,
  ]);
}

function fromPoll({ question, answers = [], results }: APIPoll): string {
  const options = answers.map(({ answer_id, poll_media }) => {
    const votes = results && counted(results.answer_counts.find(({ id }) => id === answer_id)?.count ?? 0, 'vote');
    return `- ${poll_media.text ?? poll_media.emoji?.name}${votes ? ` (${votes})` : ''}`;
  });
  return embedOf(results?.is_finalized ? 'closed poll' : 'poll', [question.text, ...options]);
}

function fromReactions(reactions: APIReaction[]): string {
  const counts = reactions.map(({ emoji: { id, name }, count }) => `${id ? `:${name}:` : name} ${count}`);
  return counts.length > 0 ? `[${counts.join(', ')}]` : '';
}

/** A forwarded message has only some of these fields. */
export function embedsOf(message: Partial<APIMessage>): string[] {
  const { embeds = [], components = [], poll, reactions = [], flags = 0, interaction, thread } = message;
  const caller = (message.interaction_metadata ?? interaction)?.user;
  const command = interaction ? `/${interaction.name}` : 'a command';
  return [
    caller ? `(in answer to ${command} from ${caller.global_name ?? caller.username})` : '',
    ...(flags & MessageFlags.SuppressEmbeds ? [] : embeds.map(fromEmbed)),
    embedOf('embed', components.flatMap(linesOf)),
    poll ? fromPoll(poll) : '',
    embedOf('begins the thread', [thread?.name]),
    fromReactions(reactions),
  ].filter(Boolean);
}
