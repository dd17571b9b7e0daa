import { describeInsight } from '../features/learning/admin/describe.js';
import type { EditScope } from '../features/learning/admin/input.js';
import { listInsights } from '../features/learning/admin/knowledge.js';
import { describeStats, spaceStats } from '../features/learning/admin/stats.js';
import type { Report } from './kit/library.js';

export async function stats(scope: EditScope, days?: number): Promise<Report> {
  const data = await spaceStats(scope, days);
  const { headline, lines } = describeStats(data);
  return { data, lines: [headline, ...lines] };
}

export async function insights(scope: EditScope, retired?: boolean): Promise<Report> {
  const found = await listInsights(scope, retired);
  const data = found.map(({ key, type, text, source, archetype, category, stage, role, ...record }) => {
    const { confidence, evidence, uses, successRate } = record;
    return { id: key, type, text, source, archetype, category, stage, role, confidence, evidence, uses, successRate };
  });
  const lines = found.map((insight) => `${insight.key}  ${describeInsight(insight)}`);
  return { data, lines: lines.length > 0 ? lines : ['There are none.'] };
}
