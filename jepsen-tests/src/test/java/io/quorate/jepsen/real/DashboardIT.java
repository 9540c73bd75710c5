package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.quorate.proto.api.CreateTopic;
import io.quorate.transport.Address;
import java.io.File;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The dashboard in headless Chromium. */
class DashboardIT extends ClusterTest {
    private static final String MARKUP = "<img src=x onerror=document.title='taken'>";

    private ChromeDriver browser;

    private static Optional<File> onPath(String program) {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    @BeforeEach
    void openBrowser() {
        assumeTrue(
                onPath("chromium").isPresent() && onPath("chromedriver").isPresent(),
                "Skipped: it needs chromium and chromedriver on the PATH.");
        var options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-dev-shm-usage");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .build(),
                options);
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    private void shows(String id, String... texts) {
        Cluster.eventually(
                () -> assertThat(browser.findElement(By.id(id)).getText()).contains(texts));
    }

    @Test
    void itFollowsTheClusterKeepsTextAsTextAndSaysWhenItIsOutOfContact() {
        Address http = Ports.next();
        cluster = new Cluster(directory, 1, "--http", http.toString());
        cluster.startControllers();
        cluster.startBrokers(1, 2);
        browser.get("http://" + http + "/");
        shows("quorum", "leader");
        shows("brokers", "Rack rack-1", "Rack rack-2");

        for (String name : List.of("orders", "payments")) {
            cluster.admin.createTopic(CreateTopic.newBuilder()
                    .setName(name)
                    .setPartitions(4)
                    .setReplicationFactor(1)
                    .build());
        }
        cluster.ask("config set topic orders", "app.note=" + MARKUP).succeeds();
        shows("feed", "topic created", MARKUP);
        browser.findElement(By.id("search")).sendKeys("ORD");
        Cluster.eventually(() -> assertThat(browser.findElement(By.id("topics")).getText())
                .contains("orders")
                .doesNotContain("payments"));
        browser.findElement(By.linkText("orders")).click();
        shows("configs", MARKUP);
        assertThat(browser.findElements(By.cssSelector("#map .HEALTHY"))).hasSize(4);
        assertThat(browser.findElements(By.cssSelector("main img"))).isEmpty();

        cluster.broker(2).close();
        shows("unhealthy", "offline", "payments");
        cluster.ask("broker drain 2 --yes --detach").succeeds();
        shows("plan", "no leader");
        assertThat((List<?>) browser.executeScript(
                        "return performance.getEntriesByType('resource').map(entry => entry.name)"))
                .isNotEmpty()
                .allMatch(url -> url.toString().startsWith("http://" + http + "/"));

        cluster.controller(1).close();
        shows("contact", "Out of contact");
        cluster.startControllers();
        Cluster.eventually(() ->
                assertThat(browser.findElement(By.id("contact")).isDisplayed()).isFalse());
    }
}
