//! Counts the bytes read, and says when enough have come to move the progress bar.

/// Steps of the progress bar. Each costs the page a message.
const STEPS: f64 = 50.0;

pub struct Progress {
    total: f64,
    read: f64,
    reported: f64,
}

impl Progress {
    pub fn new(total: f64) -> Self {
        Self {
            total,
            read: 0.0,
            reported: 0.0,
        }
    }

    /// The share read so far, if it is worth reporting.
    pub fn advance(&mut self, bytes: f64) -> Option<f64> {
        self.read += bytes;
        let is_small_step = self.read - self.reported < self.total / STEPS;
        if is_small_step && self.read != self.total {
            return None;
        }
        self.reported = self.read;
        Some(self.read / self.total)
    }
}
