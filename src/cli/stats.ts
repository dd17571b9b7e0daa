import { listInsights } from '../features/learning/admin/insights.js';
import type { Editing } from '../features/learning/admin/scope.js';
import { spaceStats } from '../features/learning/admin/stats.js';
import { describeInsight, describeStats } from '../features/learning/admin/wording.js';
import type { Report } from './kit/library.js';

export async function stats(editing: Editing, days?: number): Promise<Report> {
  const data = await spaceStats(editing, days);
  const { headline, lines } = describeStats(data);
  return { data, lines: [headline, ...lines] };
}

export async function insights(editing: Editing, retired?: boolean): Promise<Report> {
  const found = await listInsights(editing, retired);
  const data = found.map(({ key, type, text, source, archetype, category, stage, role, ...record }) => {
    const { confidence, evidence, uses, successRate } = record;
    return { id: key, type, text, source, archetype, category, stage, role, confidence, evidence, uses, successRate };
  });
  const lines = found.map((insight) => `${insight.key}  ${describeInsight(insight)}`);
  return { data, lines: lines.length > 0 ? lines : ['There are none.'] };
}
