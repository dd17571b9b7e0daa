import { issueLink, LINK_MINUTES, SESSION_HOURS } from '../src/store/dashboard-tokens.js';
import { defineCommand } from './kit/command.js';
import { paragraphs } from './kit/wording.js';

const LOOPBACK = /^http:\/\/(127\.[\d.]+|localhost|\[::1\])[:/]/;

export const dashboard = defineCommand({
  name: 'dashboard',
  description: 'Get a link that signs you in to the dashboard of this space',
  details: `The link works once, within ${LINK_MINUTES} minutes, and signs you in for ${SESSION_HOURS} hours.`,
  access: 'admin',
  options: [],
  examples: [],
  async run({ core, space, actor }) {
    const { dashboardUrl } = core.policy;
    if (!dashboardUrl) return { text: 'The program that runs this Coterie does not serve the dashboard.' };
    return {
      text: paragraphs(
        await issueLink(core, dashboardUrl, space.id, actor),
        `It works once, within ${LINK_MINUTES} minutes. Whoever opens it signs in as you, so keep it to yourself.`,
        LOOPBACK.test(dashboardUrl) &&
          'It opens only on the machine where `coterie start` or `coterie web` is running. For a public address, the operator sets `COTERIE_PUBLIC_URL`.',
      ),
    };
  },
});
