package io.quorate.transport.tls;

import java.security.KeyManagementException;
import java.security.SecureRandom;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/**
 * Gives each connection a context of its own. It then has the latest files, and no session to resume: a resumed session
 * shows no certificate, and so would outlive one that has expired or lost its CA.
 */
final class FreshContexts extends SSLContextSpi {
    private final Supplier<SSLContext> fresh;

    private FreshContexts(Supplier<SSLContext> fresh) {
        this.fresh = fresh;
    }

    static SSLContext from(Supplier<SSLContext> fresh) {
        SSLContext sample = fresh.get();
        return new SSLContext(new FreshContexts(fresh), sample.getProvider(), sample.getProtocol()) {};
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random)
            throws KeyManagementException {
        throw new KeyManagementException("This context takes its keys from its directory.");
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return fresh.get().createSSLEngine();
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        return fresh.get().createSSLEngine(host, port);
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return fresh.get().getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return fresh.get().getServerSocketFactory();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return fresh.get().getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return fresh.get().getClientSessionContext();
    }
}
