//! Reads any text as a lock. A refusal names a line. A lock that is read is written back with the
//! same entries, whatever its line ends and the order of its lines.

#![no_main]

use libfuzzer_sys::fuzz_target;
use proofgraph_report::lock::Lock;

fuzz_target!(|text: &str| {
    let mut lock = match Lock::parse(text) {
        Ok(lock) => lock,
        Err(error) => {
            let line: usize = error.message.split(':').nth(1).unwrap().parse().unwrap();
            return assert!((1..=text.split(['\n', '\r']).count()).contains(&line));
        }
    };
    let written = lock.text();
    lock.entries.sort();
    lock.entries.dedup();
    assert_eq!(Lock::parse(&written).unwrap(), lock);
    let reversed = text.rsplit('\n').collect::<Vec<_>>().join("\r\n");
    assert_eq!(Lock::parse(&reversed).unwrap().text(), written);
});
