// The baseline: the least that a bot can do to answer under a persona's name. It keeps nothing and decides nothing.
import { Client, Events, GatewayIntentBits } from 'discord.js';
import OpenAI from 'openai';

const { DISCORD_TOKEN, DISCORD_API_URL, OPENAI_BASE_URL, COTERIE_MODEL } = process.env;
const { Guilds, GuildMessages, MessageContent } = GatewayIntentBits;
const discord = new Client({ intents: [Guilds, GuildMessages, MessageContent], rest: { api: DISCORD_API_URL } });
const openai = new OpenAI({ baseURL: OPENAI_BASE_URL, apiKey: 'none' });
const webhooks = new Map();

/** Posts the first token, and edits once a second. */
async function stream(request, opening) {
  let [content, post, shownAt] = ['', undefined, 0];
  async function show() {
    const webhook = await opening;
    post = await (post ? webhook.editMessage(post.id, { content }) : webhook.send({ username: 'Kofi', content }));
    shownAt = Date.now();
  }
  for await (const { choices } of await openai.chat.completions.create({ ...request, stream: true })) {
    content += choices[0]?.delta.content ?? '';
    if (content && Date.now() - shownAt >= 1000) await show();
  }
  await show();
}

discord.on(Events.MessageCreate, async ({ author, channel, content }) => {
  if (author.bot) return;
  if (!webhooks.has(channel.id)) webhooks.set(channel.id, channel.createWebhook({ name: 'Relay' }));
  const request = { model: COTERIE_MODEL, messages: [{ role: 'user', content }] };
  if (process.argv.includes('--stream')) return stream(request, webhooks.get(channel.id));
  const { choices } = await openai.chat.completions.create(request);
  const webhook = await webhooks.get(channel.id);
  await webhook.send({ username: 'Kofi', content: choices[0].message.content });
});
discord.once(Events.ClientReady, () => console.error(JSON.stringify({ event: 'started' })));
await discord.login(DISCORD_TOKEN);
