// Numbers, times and project names as a person reads them.
import { state } from './state.js';
import { t } from './words.js';

/** @param {number} n */
export const number = (n) => n.toLocaleString(state.lang);

/** @param {number} n */
export const bytes = (n) => (n < 1000 ? `${n} B` : `${number(Math.round(n / 100) / 10)} kB`);

/**
 * The end of a project's name is what tells it from the others.
 * @param {string} project
 */
export const brief = (project) => (project === 'global' ? t('project.global') : project.split('/').slice(-2).join('/'));

/** @param {string | number | null} time */
export function ago(time) {
  if (!time) return t('time.never');
  const minutes = (new Date(time).getTime() - Date.now()) / 60_000;
  const hours = minutes / 60;
  if (minutes > -1) return t('time.now');
  const format = new Intl.RelativeTimeFormat(state.lang);
  if (minutes > -60) return format.format(Math.round(minutes), 'minute');
  if (hours > -48) return format.format(Math.round(hours), 'hour');
  return format.format(Math.round(hours / 24), 'day');
}
