import { UsageError } from '../domain/errors.js';
import type { Sink } from '../infra/monitor/alerts.js';
import { emailSink, webhookSink } from '../infra/monitor/alerts.js';
import type { Adapter } from '../ports/adapter.js';
import type { Settings } from './settings.js';

function channelSink(setting: string, adapters: Adapter[]): Sink {
  const [name, channelId = ''] = setting.split(':');
  const adapter = adapters.find(({ platform }) => platform.name === name);
  if (!adapter)
    throw new UsageError(`COTERIE_ALERT_CHANNEL is on ${name}, which has no token set. Set it, or unset the channel.`);
  return async (text) => void (await adapter.platform.announce(await adapter.locate(channelId), text));
}

export function alertSinks(settings: Settings, adapters: Adapter[]): Sink[] {
  const { COTERIE_ALERT_CHANNEL: channel, COTERIE_ALERT_WEBHOOK: webhook } = settings;
  const { COTERIE_ALERT_EMAIL: email, COTERIE_SMTP_URL: smtp } = settings;
  return [
    ...(channel ? [channelSink(channel, adapters)] : []),
    ...(webhook ? [webhookSink(webhook)] : []),
    ...(email && smtp ? [emailSink(smtp, email)] : []),
  ];
}
