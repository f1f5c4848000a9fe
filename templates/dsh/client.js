// The sidebar entry. It opens the same page as "retro ui", in a frame.
/** @type {any} */ (window).__ModuleLoader__.load({
  id: 'retro-dsh',
  factory: (/** @type {(name: string) => any} */ load) => {
    const { createElement: h, useEffect, useRef, useState } = load('react');
    const { createPortal } = load('react-dom');
    const POLL_MS = 5000;

    function useBadge(/** @type {boolean} */ open) {
      const [badge, setBadge] = useState({ waiting: 0, language: 'auto' });
      useEffect(() => {
        const poll = () => fetch('/api/retro/badge')
          .then((response) => (response.ok ? response.json() : Promise.reject()))
          .then(setBadge, () => setBadge((/** @type {object} */ old) => ({ ...old, waiting: '!' })));
        void poll();
        const timer = setInterval(poll, POLL_MS);
        return () => clearInterval(timer);
      }, [open]);
      return badge;
    }

    // DSH names its theme on the root element.
    const hostTheme = () => (getComputedStyle(document.documentElement).colorScheme === 'dark' ? 'dark' : 'light');

    /** @param {{label: string, lang: string, tab: string, close(): void}} props */
    function Drawer({ label, lang, tab, close }) {
      const frame = useRef(null);
      const [src] = useState(() => `/api/retro/?lang=${lang}&theme=${hostTheme()}#${tab}`); // another would load the page again
      useEffect(() => {
        const observer = new MutationObserver(() => frame.current?.contentDocument?.documentElement?.setAttribute('data-theme', hostTheme()));
        observer.observe(document.documentElement, { attributes: true });
        return () => observer.disconnect();
      }, []);
      useEffect(() => {
        const onKey = (/** @type {KeyboardEvent} */ event) => event.key === 'Escape' && close();
        const onMessage = (/** @type {MessageEvent} */ event) => event.origin === location.origin && event.data === 'retro:close' && close();
        addEventListener('keydown', onKey);
        addEventListener('message', onMessage);
        return () => {
          removeEventListener('keydown', onKey);
          removeEventListener('message', onMessage);
        };
      }, []);
      return createPortal(
        h('div', { onClick: close, style: { position: 'fixed', inset: 0, zIndex: 1000, background: 'rgba(0, 0, 0, .35)' } },
          h('iframe', {
            title: label,
            src,
            ref: frame,
            onLoad: (/** @type {any} */ event) => event.target.focus(),
            style: { position: 'absolute', top: 0, right: 0, width: 'min(1080px, 94vw)', height: '100%', border: 0, background: 'Canvas' },
          })),
        document.body,
      );
    }

    /** @param {{wide: boolean}} props */
    function Entry({ wide }) {
      const [open, setOpen] = useState(false);
      const { waiting, language } = useBadge(open);
      const lang = (language === 'auto' ? document.documentElement.lang || navigator.language : language).startsWith('zh') ? 'zh' : 'en';
      const label = lang === 'zh' ? '复盘沉淀' : 'Retro';
      const style = {
        display: 'flex', alignItems: 'center', justifyContent: wide ? 'flex-start' : 'center', gap: 8, width: '100%', minHeight: 36, padding: wide ? '0 8px' : 0,
        border: 0, borderRadius: 8, background: 'none', color: 'inherit', font: 'inherit', fontSize: 14, cursor: 'pointer',
      };
      const icon = h('svg', { width: 16, height: 16, viewBox: '0 0 16 16', fill: 'none', stroke: 'currentColor', strokeWidth: 1.4, strokeLinecap: 'round', 'aria-hidden': true },
        h('path', { d: 'M2.2 8a5.8 5.8 0 1 0 1.9-4.3L2.2 5.5M2.2 2.2v3.3h3.3M8 5v3.2l2 1.3' }));
      const badge = h('span', { style: { padding: '0 6px', borderRadius: 9, background: '#0b62d6', color: '#fff', fontSize: 12, lineHeight: '18px' } }, waiting);
      return h('div', { style: { width: '100%' } },
        h('button', { type: 'button', title: label, 'aria-label': label, style, onClick: () => setOpen(true) }, icon, wide && label, waiting !== 0 && badge),
        open && h(Drawer, { label, lang, tab: waiting > 0 ? 'review' : 'overview', close: () => setOpen(false) }));
    }

    return {
      inject: ['slots'],
      apply(/** @type {any} */ ctx) {
        const slot = 'sidebar.footer.action';
        ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, id: 'retro-dsh', order: 50 }, Entry));
      },
    };
  },
});
