package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Browser is a real headless Chromium.
type Browser struct {
	T   testing.TB
	ctx context.Context
}

// Browser starts Chromium with a profile in the home.
func (h *Home) Browser() *Browser {
	Tool(h.T)
	program, err := exec.LookPath("chromium")
	if err != nil {
		h.T.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.NoInheritEnv, chromedp.Env(h.Env...), chromedp.WindowSize(1200, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopTimer := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopAllocator := chromedp.NewExecAllocator(ctx, options...)
	ctx, stop := chromedp.NewContext(ctx)
	h.T.Cleanup(func() { stop(); stopAllocator(); stopTimer() })
	return &Browser{h.T, ctx}
}

func (b *Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.T.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.T.Fatal(err)
	}
}

// Open loads a page in a window of the given size.
func (b *Browser) Open(url string, width, height int64) {
	b.T.Helper()
	b.do(chromedp.EmulateViewport(width, height), chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

// Eval returns a JavaScript expression's value as text. In it, "panel" is the panel's document, framed or not.
func (b *Browser) Eval(expression string) string {
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`{ const frame = document.querySelector('iframe[src^="/api/retro"]'); const panel = frame?.contentDocument ?? document; String(`+expression+`) }`))
	if err != nil {
		return err.Error()
	}
	return value
}

// Await waits until an expression is true.
func (b *Browser) Await(expression string) {
	b.T.Helper()
	for deadline := time.Now().Add(20 * time.Second); b.Eval("Boolean("+expression+")") != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.T.Fatalf("gave up waiting for %s; the page says:\n%s", expression, b.Eval("panel.body.innerText"))
		}
	}
}

// See waits until an element holds some text.
func (b *Browser) See(selector, text string) {
	b.T.Helper()
	b.Await(fmt.Sprintf("panel.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

// Ready waits until an element is there and takes a click, as one that has just appeared does not.
func (b *Browser) Ready(selector string) {
	b.T.Helper()
	b.Await(fmt.Sprintf("panel.querySelector(%q)?.matches(':not(:disabled, [aria-disabled], [aria-busy] *)')", selector))
}

// Place scrolls an element into view, once it is ready, and returns its middle.
func (b *Browser) Place(selector string) (x, y float64) {
	b.T.Helper()
	b.Ready(selector)
	if _, err := fmt.Sscan(b.Eval(fmt.Sprintf(`(() => {
		const node = panel.querySelector(%q);
		const middle = () => { const box = node.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]; };
		if (!node.contains(panel.elementFromPoint(...middle()))) node.scrollIntoView({ block: 'center' });
		return (middle()[0] + (frame?.getBoundingClientRect().x ?? 0)) + ' ' + middle()[1];
	})()`, selector)), &x, &y); err != nil {
		b.T.Fatal(err)
	}
	return x, y
}

// Click clicks an element with the mouse.
func (b *Browser) Click(selector string) {
	b.T.Helper()
	x, y := b.Place(selector)
	b.ClickAt(x, y, 1)
}

// ClickAt clicks whatever is there. The second click of a double click has the count 2.
func (b *Browser) ClickAt(x, y float64, count int) {
	b.T.Helper()
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(count)))
}

// Type presses keys. As on a keyboard, the text comes with the press, so a page that takes the one gets none of the other.
func (b *Browser) Type(keys string) {
	b.T.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, text, up := events[0], events[1].Text, events[len(events)-1]
		down.Text = text
		b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			_, downErr := cdp.Call(ctx, target, input.DispatchKeyEvent, *down)
			_, upErr := cdp.Call(ctx, target, input.DispatchKeyEvent, *up)
			return cmp.Or(downErr, upErr)
		}))
	}
}

// Press presses a shortcut, once its element is ready.
func (b *Browser) Press(key string) {
	b.T.Helper()
	b.Ready(fmt.Sprintf("[aria-keyshortcuts=%q]", key))
	b.Type(key)
}

// Replace types over the first occurrence of old in a text field.
func (b *Browser) Replace(selector, old, now string) {
	b.T.Helper()
	b.Await(fmt.Sprintf("panel.querySelector(%q)?.value.includes(%q)", selector, old))
	b.Eval(fmt.Sprintf(`(() => { const field = panel.querySelector(%q), at = field.value.indexOf(%q); field.focus(); field.setSelectionRange(at, at + %[2]q.length); })()`, selector, old))
	b.Type(cmp.Or(now, "\b"))
}

// Reload loads the page again.
func (b *Browser) Reload() {
	b.T.Helper()
	b.Eval("window.isOld = true, location.reload()")
	b.Await("!window.isOld")
}

// Screenshot saves the window as a PNG.
func (b *Browser) Screenshot(path string) {
	b.T.Helper()
	image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(path, image, 0o644)
	}
	if err != nil {
		b.T.Fatal(err)
	}
}
