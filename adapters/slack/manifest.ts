import { SCOPES } from './scopes.js';

export const SLASH_COMMAND = '/coterie';
export const EVENTS_PATH = '/slack/events';

// Not app_mention: it only repeats a message event.
const BOT_EVENTS = [
  'message.channels',
  'message.groups',
  'message.im',
  'message.mpim',
  'reaction_added',
  'reaction_removed',
  'channel_deleted',
  'group_deleted',
  'app_uninstalled',
];

export function eventsUrl(publicUrl: string): string {
  return publicUrl.replace(/\/$/, '') + EVENTS_PATH;
}

/** The JSON to paste at api.slack.com/apps: for Socket Mode or, given a public URL, for HTTP. */
export function slackManifest({ publicUrl }: { publicUrl?: string } = {}): string {
  const url = publicUrl && eventsUrl(publicUrl);
  const manifest = {
    display_information: { name: 'Coterie', description: 'A cast of AI personas for your group chat' },
    features: {
      bot_user: { display_name: 'Coterie', always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      slash_commands: [
        { command: SLASH_COMMAND, url, description: 'Steer the cast', usage_hint: 'help', should_escape: true },
      ],
    },
    oauth_config: { scopes: { bot: SCOPES.map(({ name }) => name) } },
    settings: {
      event_subscriptions: { request_url: url, bot_events: BOT_EVENTS },
      interactivity: { is_enabled: true, request_url: url },
      socket_mode_enabled: !url,
      token_rotation_enabled: false,
    },
  };
  return JSON.stringify(manifest, null, 2);
}
