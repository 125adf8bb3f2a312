//! What runs inside the page, so that the driver's round trips are in no figure.

/// `timed` gives the milliseconds from an action to the end of the first frame in which `read` gives something new.
pub const WAITING: &str = "
    const find = (selector) => document.querySelector(selector);
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const until = (holds) => new Promise((resolve) => {
        const look = () => (holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
        requestAnimationFrame(look);
    });
    const timed = async (read, act) => {
        const [before, start] = [read(), performance.now()];
        act();
        return (await until(() => read() && read() !== before)) - start;
    };";

/// From the start of the navigation, until the page takes a drop. What is left to unpack then counts for the read.
pub const WATCH_START: &str = "const startUp = until(() => find('.welcome'));";

/// Each worker tells its memory's size ahead of its own messages, as decoders are ended once the file is read.
/// Wasm memories never shrink, so the sum of their last sizes bounds the peak.
pub const WATCH_MEMORIES: &str = "
    const inWorker = () => {
        const tell = self.postMessage.bind(self);
        let told = 0;
        for (const sender of [self, MessagePort.prototype]) {
            const post = sender.postMessage;
            sender.postMessage = function (...message) {
                const wasmBytes = wasm_bindgen.initSync().memory.buffer.byteLength;
                if (wasmBytes > told) tell({ wasmBytes: (told = wasmBytes) });
                post.apply(this, message);
            };
        }
    };
    const [toUrl, instantiate, workerBytes] = [URL.createObjectURL, WebAssembly.instantiate, new Map()];
    URL.createObjectURL = (blob) =>
        toUrl(blob.type === 'text/javascript' ? new Blob([blob, `;(${inWorker})()`], { type: blob.type }) : blob);
    Worker = class extends Worker {
        constructor(url) {
            super(url);
            this.addEventListener('message', (event) => {
                if (!event.data?.wasmBytes) return;
                workerBytes.set(this, event.data.wasmBytes);
                event.stopImmediatePropagation();
            });
        }
    };
    let pageWasm;
    WebAssembly.instantiate = async (...parts) => (pageWasm = await instantiate(...parts));
    const wasmBytes = () =>
        [...workerBytes.values()].reduce((a, b) => a + b) + pageWasm.instance.exports.memory.buffer.byteLength;";

/// The Kernels tab is open throughout, which asks more of the page than the overview does.
pub const WATCH_READING: &str = "
    window.longestTask = 0;
    const note = (tasks) => (longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration)));
    new PerformanceObserver(note).observe({ type: 'longtask' });
    const chosen = new Promise((resolve) => addEventListener('change', () => resolve(performance.now()), true));
    window.reading = chosen.then(async (start) => {
        until(() => find('[role=tab]')).then(() => (location.hash = 'tab=kernels'));
        const firstRows = until(() => find('#rows [role=gridcell]'));
        const done = await until(() => find('[data-state=done], [data-state=failed]'));
        if (find('[data-state=failed]')) throw new Error(find('[role=alert]').textContent);
        return { firstRows: (await firstRows) - start, done: done - start };
    });";

pub const SORT_AND_FILTER: &str = "
    await new Promise((resolve) => setTimeout(resolve, 500));
    const count = () => find('#rows').ariaRowCount - 1;
    const rows = () => [...document.querySelectorAll('#rows [role=gridcell]')].map((cell) => cell.textContent).join();
    const sort = (field) => timed(rows, () => find(`[role=columnheader][data-field=${field}] button`).click());
    const type = (value) => Object.assign(find('#filter'), { value }).dispatchEvent(new InputEvent('input', { bubbles: true }));
    return {
        kernels: count(),
        sortByNumber: await sort('registers'),
        sortByName: await sort('demangled'),
        filter: await timed(count, () => type('gemm')),
    };";

/// It waits for the file's digest, which takes a core, and before it scrolls for the panes beside the text.
/// Each jump is to lines that the viewer has not yet asked for.
pub const OPEN_AND_SCROLL: &str = "
    await until(() => find('.digest'));
    await new Promise((resolve) => setTimeout(resolve, 500));
    const lines = () => [...document.querySelectorAll('#lines code')].map((line) => line.parentNode.textContent).join();
    const firstScreen = await timed(lines, () => (location.hash = `tab=code&selected=${arguments[0]}`));
    await new Promise((resolve) => setTimeout(resolve, 300));
    const [list, jumps] = [find('#lines'), []];
    while (jumps.length < 30) jumps.push(await timed(lines, () => (list.scrollTop = (list.scrollHeight * (jumps.length + 1)) / 32)));
    return { firstScreen, slowestScroll: Math.max(...jumps) };";

/// For the expression and the target that are its arguments.
pub const SEARCH: &str = "
    await until(() => find('.digest'));
    const start = performance.now();
    location.hash = new URLSearchParams({ tab: 'search', search: arguments[0], target: arguments[1] });
    return await until(() => find('#found') && !find('#survey')) - start;";
