//! A socket on which timely never meets an error, since it would answer with a panic.
//!
//! Timely is given whole messages only. If the connection breaks, the watch is told, and timely is
//! given the message by which a peer takes its leave. The work that the peer has left undone stays on
//! timely's books, so a loss can never look like termination.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use crate::team::Watch;

const READ_BYTES: usize = 256 << 10;

const FAREWELL: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };

pub(crate) struct Link {
    wire: Arc<Wire>,
    buffer: Vec<u8>,
    /// The whole messages in `buffer` that timely has yet to read. Part of another may follow, up to `filled`.
    whole: Range<usize>,
    filled: usize,
    has_ended: bool,
}

struct Wire {
    stream: TcpStream,
    rank: usize,
    watch: Arc<Watch>,
    bytes_sent: Arc<AtomicU64>,
}

impl Link {
    pub(crate) fn new(
        stream: TcpStream,
        rank: usize,
        watch: Arc<Watch>,
        bytes_sent: Arc<AtomicU64>,
    ) -> io::Result<Self> {
        stream.set_read_timeout(None)?;
        Ok(Self::on(Arc::new(Wire { stream, rank, watch, bytes_sent })))
    }

    fn on(wire: Arc<Wire>) -> Self {
        Self { wire, buffer: Vec::new(), whole: 0..0, filled: 0, has_ended: false }
    }

    /// Reads once more, when timely has had all whole messages.
    fn refill(&mut self) -> io::Result<()> {
        if self.whole.end > 0 {
            self.buffer.copy_within(self.whole.end..self.filled, 0);
            (self.filled, self.whole) = (self.filled - self.whole.end, 0..0);
        }
        self.buffer.resize(self.buffer.len().max(self.filled + READ_BYTES), 0);
        match (&self.wire.stream).read(&mut self.buffer[self.filled..]) {
            Ok(length @ 1..) => self.filled += length,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => {
                self.wire.watch.suspect(self.wire.rank);
                FAREWELL.write_to(&mut &mut self.buffer[..])?;
                self.filled = FAREWELL.required_bytes();
            }
        }
        while !self.has_ended
            && let Some(header) = MessageHeader::try_read(&self.buffer[self.whole.end..self.filled])
        {
            self.whole.end += header.required_bytes();
            self.has_ended = header.length == 0;
        }
        Ok(())
    }
}

impl Read for Link {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.whole.is_empty() && !self.has_ended {
            self.refill()?;
        }
        let length = (&self.buffer[self.whole.clone()]).read(out)?;
        self.whole.start += length;
        Ok(length)
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Wire { stream, rank, watch, bytes_sent } = &*self.wire;
        bytes_sent.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if !self.has_ended && { stream }.write_all(bytes).is_err() {
            self.has_ended = true;
            watch.suspect(*rank);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::on(Arc::clone(&self.wire)))
    }

    /// Timely asks only for blocking, which the socket already is.
    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// The team closes the socket when the run is over.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
