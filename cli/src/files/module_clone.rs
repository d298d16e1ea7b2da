//! The clone that `init` or Terragrunt leaves of a module from git. It has the module's earlier versions too.

use std::path::PathBuf;
use std::sync::Arc;

use tfcause_core::internal::revision::{ModuleClone, Revision};

use super::commit::Checkout;
use super::git::Repository;

pub(super) struct InstalledClone(pub PathBuf);

impl InstalledClone {
    fn repository(&self, revision: &str) -> Repository {
        Repository::new(self.0.clone(), revision.into(), String::new())
    }
}

impl ModuleClone for InstalledClone {
    fn tags(&self) -> Vec<String> {
        let listed = self
            .repository("HEAD")
            .line(&["for-each-ref", "--format=%(refname:strip=2)", "refs/tags"]);
        let listed = listed.ok().and_then(Result::ok).unwrap_or_default();
        listed.lines().map(String::from).collect()
    }

    fn at(&self, reference: &str) -> Option<Arc<dyn Revision>> {
        let names = [reference.to_owned(), format!("origin/{reference}")];
        let commit = names.iter().find_map(|name| self.repository(name).commit().ok())?;
        let checkout = Checkout::of_module(self.repository(&commit));
        let (earlier, _) = checkout.compare_with(&commit).ok()?;
        Some(Arc::new(earlier))
    }
}
