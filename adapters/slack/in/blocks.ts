// What Slack shows beside a message's text. It comes back in Slack's wire form, one string for each thing shown.

import { embedOf } from '../../../src/text/format.js';
import type { Block, Enclosure, Message } from '../payloads.js';

function escaped(text = ''): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function joined(parts: (Block | string | undefined)[], separator: string): string {
  return parts.map(wireOf).filter(Boolean).join(separator);
}

/** Kinds that are not named here show whichever of the usual fields they have. */
function wireOf(block: Block | string | undefined): string {
  if (typeof block !== 'object') return block ?? '';
  const { type, text, url, elements = [] } = block;
  const own = wireOf(text);
  switch (type) {
    case 'text':
    case 'raw_text':
    case 'markdown':
      return escaped(own);
    case 'link':
      return `<${escaped(url)}${own ? `|${escaped(own)}` : ''}>`;
    case 'user':
      return `<@${block.user_id}>`;
    case 'channel':
      return `<#${block.channel_id}>`;
    case 'usergroup':
      return `<!subteam^${block.usergroup_id}>`;
    case 'broadcast':
      return `<!${block.range}>`;
    case 'emoji':
      return `:${block.name}:`;
    case 'date':
      return block.fallback ?? '';
    case 'image':
      return `[image: ${joined([block.title, escaped(block.alt_text)], ', ')}]`;
    case 'button':
    case 'workflow_button':
      return `[button: ${joined([own, escaped(url)], ', ')}]`;
    case 'rich_text_section':
    case 'rich_text_quote':
    case 'rich_text_preformatted':
      return joined(elements, '');
    case 'rich_text_list':
      return elements
        .map((item, index) => `${block.style === 'ordered' ? `${index + 1}.` : '•'} ${wireOf(item)}`)
        .join('\n');
    case 'context':
    case 'actions':
      return joined(elements, ' ');
  }
  const { title, subtitle, label, body, description, details, output, accessory, element, placeholder } = block;
  const { fields = [], options = [], rows = [], blocks = [], child_blocks = [], tasks = [], actions = [] } = block;
  const choices = joined([placeholder, ...options], ', ');
  return joined(
    [
      ...[title, subtitle, label, own, body, description, details, output],
      ...[...fields, ...elements, ...blocks, ...child_blocks, ...tasks],
      ...rows.map((cells) => cells.map(wireOf).join(' | ')),
      ...[accessory, element, ...actions, choices && `[menu: ${choices}]`],
    ],
    '\n',
  );
}

function fromEnclosure(enclosure: Enclosure): string {
  const { is_share, is_msg_unfurl, from_url, service_name, author_name, pretext, title, title_link } = enclosure;
  // A forwarded message's words are already in the text.
  if (is_share) return embedOf('forwarded from', [author_name]);
  const body = [
    ...[pretext, service_name, author_name, title, title_link ?? from_url, enclosure.text],
    ...enclosure.fields.map((field) => joined([field.title, field.value], ': ')),
    ...[...enclosure.blocks, ...enclosure.actions].map(wireOf),
    enclosure.footer,
  ];
  const kind = is_msg_unfurl ? 'linked message' : from_url ? 'link preview' : 'embed';
  return embedOf(kind, body.some(Boolean) ? body : [enclosure.fallback]);
}

export function embedsOf({ text, blocks, attachments, reactions, reply_count }: Message, botId: string): string[] {
  // What a person types is in both `text` and a block.
  const laidOut = joined(text ? blocks.filter(({ type }) => type !== 'rich_text') : blocks, '\n');
  const counts = reactions.flatMap(({ name, count, users }) => {
    const others = count - Number(users.includes(botId));
    return others > 0 ? [`:${name}: ${others}`] : [];
  });
  return [
    laidOut === text ? '' : embedOf('embed', [laidOut]),
    ...attachments.map(fromEnclosure),
    reply_count ? '(begins a thread)' : '',
    counts.length > 0 ? `[${counts.join(', ')}]` : '',
  ].filter(Boolean);
}
