//! The section on each apply.

use tfcause_order::Order;

use super::Outline;
use crate::render::blocks::{bullet, code, plain};
use crate::text::duration;
use crate::{Operation, Status};

impl Outline<'_> {
    pub(super) fn timelines(&mut self) {
        for timeline in self.report.timelines.iter().take(self.budget.plans) {
            self.heading(format!("Apply in {}: {}", timeline.name, duration(timeline.seconds)));
            let mut operations: Vec<_> = timeline.operations.iter().collect();
            // If not all operations fit, the incomplete ones come first, and then the slowest.
            if operations.len() > self.budget.others {
                let is_complete = |operation: &Operation| operation.status == Status::Complete;
                operations.order_by(|a, b| {
                    is_complete(a)
                        .cmp(&is_complete(b))
                        .then(b.seconds.total_cmp(&a.seconds))
                });
            }
            self.list(&operations, self.budget.others, "operation", |_, operation| {
                bullet(vec![
                    code(&operation.address),
                    plain(format!(" {}: {}", operation.action, operation.outcome())),
                ])
            });
        }
    }
}
