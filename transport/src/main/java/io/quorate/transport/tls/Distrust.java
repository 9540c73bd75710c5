package io.quorate.transport.tls;

import java.security.cert.CertificateException;

/** Why a certificate is not accepted. The message follows the certificate's name, as in "expired at ...". */
public final class Distrust extends CertificateException {
    private static final long serialVersionUID = 1L;

    Distrust(String predicate) {
        super(predicate);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
