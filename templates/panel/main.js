// Starts the panel.
import { leavingLosesWork } from './drafts.js';
import { render } from './frame.js';
import { screenClick } from './guard.js';
import { endWord, onKey } from './keyboard.js';
import { followAddress, relist } from './loading.js';
import { state, stateEvents } from './state.js';
import { restoreTheme } from './theme.js';

restoreTheme();

// "retro ui" takes a new port each time. Cookies ignore the port, and storage does not.
state.lastVisit = Number(/(?:^|; )retro-visit=(\d+)/.exec(document.cookie)?.[1] ?? 0);
document.cookie = `retro-visit=${Date.now()}; max-age=31536000; samesite=strict; path=/`;

stateEvents.addEventListener('redraw', render);
stateEvents.addEventListener('relisted', relist);
addEventListener('click', screenClick, { capture: true });
addEventListener('keydown', onKey);
addEventListener('pointerdown', endWord);
addEventListener('hashchange', ({ newURL }) => followAddress(newURL));
addEventListener('beforeunload', (event) => leavingLosesWork() && event.preventDefault());

void followAddress(location.href).then(() => performance.mark('drawn'));
