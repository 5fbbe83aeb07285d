/**
 * Run the job one call at a time. Calls made meanwhile share one more run, so a burst of changes
 * costs two reads, and an old answer never overtakes a new one.
 */
export function coalesced(job: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting = false;
  const start = () => {
    waiting = false;
    return job();
  };
  return () => {
    if (!waiting) {
      waiting = true;
      last = last.then(start, start);
    }
    return last;
  };
}
