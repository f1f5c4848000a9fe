package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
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

// Click clicks an element with the mouse.
func (b *Browser) Click(selector string) {
	b.T.Helper()
	b.Await(fmt.Sprintf("panel.querySelector(%q)", selector))
	var x, y float64
	if _, err := fmt.Sscan(b.Eval(fmt.Sprintf(`(() => { const node = panel.querySelector(%q); node.scrollIntoView({ block: 'center' }); const box = node.getBoundingClientRect();
		return (box.x + box.width / 2 + (frame?.getBoundingClientRect().x ?? 0)) + ' ' + (box.y + box.height / 2); })()`, selector)), &x, &y); err != nil {
		b.T.Fatal(err)
	}
	b.do(chromedp.MouseClickXY(x, y))
}

// Type presses keys.
func (b *Browser) Type(keys string) {
	b.T.Helper()
	b.do(chromedp.KeyEvent(keys))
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
