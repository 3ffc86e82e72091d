//! A socket that lets in only one user's processes.

use axum::serve::Listener;
use tokio::net::unix::SocketAddr;
use tokio::net::{UnixListener, UnixStream};

pub struct OwnerOnly {
    pub socket: UnixListener,
    pub uid: u32,
}

impl Listener for OwnerOnly {
    type Io = UnixStream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (UnixStream, SocketAddr) {
        loop {
            let (stream, address) = Listener::accept(&mut self.socket).await;
            if stream.peer_cred().is_ok_and(|peer| peer.uid() == self.uid) {
                return (stream, address);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn closes_a_connection_from_another_user() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let uid = rustix::process::geteuid().as_raw() + 1;
        let mut listener = OwnerOnly { socket: UnixListener::bind(&path).unwrap(), uid };
        let client = UnixStream::connect(&path).await.unwrap();
        tokio::select! {
            _ = listener.accept() => panic!("the connection was let in"),
            _ = client.readable() => assert_eq!(client.try_read(&mut [0]).unwrap(), 0),
        }
    }
}
