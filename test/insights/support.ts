import { Insight } from '../../src/features/learning/schemas.js';
import type { ChatBody } from '../fakes/model.js';
import { SPACE, setUp, WHAT_IFS } from '../playbooks/support.js';
import { DM } from '../support/stage.js';

const SECRET = "I'm interviewing at Larkfield on Tuesday, and my sister Hope thinks I should wait a year";

function isAnalysis(request: ChatBody) {
  return request.messages[0]!.content.startsWith('You study how');
}

export function insight(key: string, fields: Partial<Insight> = {}) {
  const row = { id: `${SPACE}/friends/${key}`, space: SPACE, cast: 'friends', key, topic: key, text: `Lesson ${key}.` };
  const times = { createdAt: Date.now(), updatedAt: Date.now() };
  return Insight.parse({ ...row, type: 'pattern', source: 'model', confidence: 0.9, ...times, ...fields });
}

/** A stage whose model gives `analysis` when it is asked for one. */
export async function setUpAnalysis(analysis: () => unknown, options?: Parameters<typeof setUp>[0]) {
  const stage = await setUp(options);
  const { reply } = stage.model;
  stage.model.reply = async (body) => {
    if (!isAnalysis(body)) return reply(body);
    const answer = await analysis();
    return typeof answer === 'string' ? answer : JSON.stringify(answer);
  };
  let channels = 0;
  return {
    ...stage,
    all: () => stage.store.insights.find({ space: SPACE }),
    analyses: () => stage.model.requests.filter(isAnalysis),
    /** One ended conversation in a DM of its own, analysed but for its insights. */
    async converse(rating = 5, by = 'Dana') {
      const place = { ...DM, id: `dm${++channels}` };
      for (const text of [...WHAT_IFS, SECRET, 'Then I will write the checklist tomorrow.'])
        await stage.say(text, { by, place });
      for (const line of [`rate ${rating}`, 'new']) await stage.run(line, { by, place });
      await stage.app.learner.keepUp();
      return place;
    },
  };
}
