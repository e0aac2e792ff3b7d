(** * The ladder: Theorem 14 => PRC => DRC => OMP => BP, for every real dictionary *)

From Certify Require Export Recovery.

Section Ladder.
  Variable Pi : dictionary.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation M := (inlier_count Pi).
  Local Notation "<< u , v >>" := (dot D u v).

  (** ** The PRC and the DRC as inequalities between vectors *)

  Definition recovery_condition X := exists r mu, is_inradius Pi r /\ is_coherence_with Pi X mu /\ r > mu.

  (** No outlier has a cosine above [t] with [v]. *)
  Definition cosines_below t v := forall k, outlier Pi k -> correlation Pi v k <= t * norm D v.

  (** The set [X] is not just the origin.  The double negation spares us from exhibiting a dual point. *)
  Definition nontrivial (X : vector -> Prop) := ~ forall v, X v -> ~ nonzero Pi v.

  Lemma nontrivial_span v : in_span Pi v -> nonzero Pi v -> nontrivial (in_span Pi).
  Proof. intros Hv Hnonzero H. now apply (H v). Qed.

  Lemma nontrivial_dual_points v : in_span Pi v -> nonzero Pi v -> nontrivial (dual_point Pi).
  Proof.
    intros Hv Hnonzero H. enough (Hflat : <<v, v>> <= 0 * inlier_max Pi v).
    { rewrite <- norm_square in Hflat. red in Hnonzero. nra. }
    apply bound_on_span; [|easy]. apply dual_points_dominate. intros w Hw%H.
    destruct (norm_cases D w) as [|[_ Hzero]]; [easy|]. rewrite dot_zero by easy. lra.
  Qed.

  Lemma coherence_with_nonneg X mu : nontrivial X ->
    is_upper_bound (fun t => exists v, X v /\ nonzero Pi v /\ t = outlier_max Pi v / norm D v) mu -> 0 <= mu.
  Proof.
    intros HX Hmu. apply Rnot_lt_le. intros Hneg. apply HX. intros v Hv Hnonzero. apply (Rlt_not_le _ _ Hneg).
    eapply Rle_trans, Hmu; [|eauto]. apply le_div_iff; [easy|]. rewrite Rmult_0_l. apply maximum_nonneg.
  Qed.

  Lemma coherence_with_exists (X : vector -> Prop) t : nontrivial X ->
    0 <= t -> (forall v, X v -> cosines_below t v) ->
    exists mu, is_coherence_with Pi X mu /\ mu <= t.
  Proof.
    intros HX Ht H. set (cosines c := exists v, X v /\ nonzero Pi v /\ c = outlier_max Pi v / norm D v).
    assert (Hbound : is_upper_bound (fun c => c = 0 \/ cosines c) t).
    { intros c [->|(v & Hv & Hnonzero & ->)]; [easy|]. apply div_le_iff; [easy|].
      apply outlier_max_le; [|now apply H]. apply Rmult_le_pos; auto using norm_nonneg. }
    destruct (completeness (fun c => c = 0 \/ cosines c)) as (mu & Hupper & Hleast); [now exists t|eauto|].
    exists mu. split; [split|auto].
    - intros c Hc. apply Hupper. now right.
    - intros b Hb. apply Hleast. intros c [->|Hc]; [now apply (coherence_with_nonneg X)|now apply Hb].
  Qed.

  Lemma condition_intro (X : vector -> Prop) v t r : in_span Pi v -> nonzero Pi v -> nontrivial X ->
    0 <= t < r -> (forall w, X w -> cosines_below t w) -> covers Pi r -> recovery_condition X.
  Proof.
    intros Hv Hnonzero HX [Ht Hgap] Hcosines Hr. destruct (inradius_exists Pi v Hv Hnonzero) as [r' Hr'].
    destruct (coherence_with_exists X t HX Ht Hcosines) as (mu & Hmu & Hle). exists r', mu. do 2 (split; [easy|]).
    apply (inradius_covers Pi v) in Hr' as [_ Hmax]; auto. apply Hmax in Hr. lra.
  Qed.

  Lemma condition_elim (X : vector -> Prop) v : in_span Pi v ->
    nonzero Pi v -> nontrivial X -> recovery_condition X ->
    exists t r, 0 <= t < r /\ (forall w, X w -> cosines_below t w) /\ covers Pi r.
  Proof.
    intros Hv Hnonzero HX (r & mu & Hr & [Hmu _] & Hgap). exists mu, r. split; [|split].
    - split; [now apply (coherence_with_nonneg X)|easy].
    - intros w Hw k Hk. destruct (norm_cases D w) as [Hpos|[-> Hzero]].
      + eapply Rle_trans; [now apply le_outlier_max|]. apply div_le_iff; [easy|]. apply Hmu. eauto.
      + unfold correlation. rewrite dot_zero, Rabs_R0 by easy. lra.
    - now apply (inradius_covers Pi v) in Hr.
  Qed.

  (** Either the inliers span more than the origin, or every point of their span is zero. *)
  Lemma span_cases : (exists v, in_span Pi v /\ nonzero Pi v) \/ (forall v, in_span Pi v -> ~ nonzero Pi v).
  Proof.
    destruct (search_below (fun j => marked Pi j = true /\ nonzero Pi (atom Pi j))
                (fun j => marked Pi j = true -> norm D (atom Pi j) = 0) N) as [(j & Hj & Hmarked & ?)|Hzero].
    - intros j. destruct (marked Pi j), (norm_cases D (atom Pi j)) as [|[]]; auto. now right.
    - left. exists (atom Pi j). split; [now apply span_inlier|easy].
    - right. intros v Hv Hnonzero. destruct (best_inlier Pi v Hv Hnonzero) as (Hpos & j & [] & Hbest).
      pose proof (cauchy_schwarz D (atom Pi j) v) as Hsmall. rewrite Hzero in Hsmall by easy.
      unfold correlation in Hbest. lra.
  Qed.

  Theorem PRC_DRC : PRC Pi -> DRC Pi.
  Proof.
    intros H. destruct span_cases as [(v & Hv & Hnonzero)|Htrivial].
    - destruct (condition_elim _ v Hv Hnonzero (nontrivial_span v Hv Hnonzero) H) as (t & r & Hgap & Hcosines & Hr).
      apply (condition_intro _ v t r); eauto using nontrivial_dual_points. intros w Hw. apply Hcosines, Hw.
    - destruct H as (_ & mu & _ & [_ Hleast] & _). enough (mu <= mu - 1) by lra.
      apply Hleast. intros t (v & Hv%Htrivial & ? & _). easy.
  Qed.

  (** Lemma 1 and Theorem 11. *)
  Theorem DRC_OMP : DRC Pi -> OMP Pi.
  Proof.
    intros H. apply OMP_intro. intros xi k Hxi Hnonzero Hk.
    destruct (condition_elim _ xi Hxi Hnonzero (nontrivial_dual_points xi Hxi Hnonzero) H)
      as (t & r & Hgap & Hcosines & Hr).
    assert (Hdual : forall w, dual_point Pi w -> <<atom Pi k, w>> <= t / r).
    { intros w Hw. apply le_div_iff; [lra|]. generalize (Hcosines w Hw k Hk) (Rle_abs <<atom Pi k, w>>).
      destruct Hw as [[Hw%Hr Hmax] _]. unfold correlation. intros.
      apply Rle_trans with (t * norm D w * r); [apply Rmult_le_compat_r; lra|nra]. }
    assert (Hpolar : forall w, in_polar Pi w -> <<atom Pi k, w>> <= t / r) by now apply dual_points_dominate.
    assert (Hratio : t / r < 1) by (apply div_lt_iff; lra).
    destruct (best_inlier Pi xi Hxi Hnonzero) as [Hpos _].
    pose proof (polar_rescale Pi xi _ Hxi Hpos (Rle_refl _)) as Hunit.
    generalize (Hpolar _ Hunit) (Hpolar _ (polar_opposite Pi _ Hunit)). rewrite !dot_scale_r. intros.
    rewrite <- (Rmult_1_l (inlier_max Pi xi)). apply div_lt_iff; [easy|].
    unfold correlation. split_Rabs; lra.
  Qed.

  (** ** Theorem 14 *)

  Lemma le_coherence j k : (j < N)%nat -> (k < N)%nat -> j <> k -> correlation Pi (atom Pi j) k <= coherence Pi.
  Proof.
    intros Hj Hk Hne%Nat.eqb_neq. eapply Rle_trans, (le_maximum _ _ _ j Hj eq_refl).
    apply le_maximum; [easy|]. now rewrite Hne.
  Qed.

  Lemma count_cases : M = 0 \/ (1 <= M /\ exists j, inlier Pi j).
  Proof.
    destruct (search_below (fun j => marked Pi j = true) (fun j => marked Pi j = false) N) as [(j & Hj & Hm)|H].
    - intros j. destruct (marked Pi j); auto.
    - right. split; [|now exists j]. eapply Rle_trans, (term_le_sum _ _ j Hj); cbn.
      + rewrite Hm. lra.
      + intros i. destruct (marked Pi i); lra.
    - left. apply sum_zero. now intros j ->%H.
  Qed.

  Lemma l1_le_l2 x : subspace_sparse Pi x -> l1 Pi x * l1 Pi x <= M * dot N x x.
  Proof.
    intros Hx. set (on j := if marked Pi j then 1 else 0). set (size j := Rabs (x j)).
    replace (l1 Pi x) with (dot N on size);
      [replace M with (dot N on on); [replace (dot N x x) with (dot N size size)|]|].
    - rewrite <- !norm_square, <- Rabs_square.
      generalize (cauchy_schwarz N on size) (Rabs_pos (dot N on size)). nra.
    - apply sum_ext. intros. apply Rabs_square.
    - apply sum_ext. intros j _. unfold on. destruct (marked Pi j); ring.
    - apply sum_ext. intros j Hj. unfold on, size.
      destruct (marked Pi j) eqn:?; [|rewrite Hx, Rabs_R0 by easy]; ring.
  Qed.

  (** The Gram matrix is the identity, give or take the coherence in each entry off the diagonal. *)
  Lemma gram_bound x v : unit_atoms Pi -> represents Pi x v ->
    (1 + coherence Pi) * dot N x x + - coherence Pi * l1 Pi x * l1 Pi x <= <<v, v>>.
  Proof.
    intros Hunit Hv. rewrite (dot_represents Pi x v v Hv).
    unfold dot at 1, l1 at 2. gather. apply sum_le. intros j Hj.
    rewrite dot_comm, (dot_represents Pi x v _ Hv), <- (sum_delta N j (fun i => x j * x i) Hj).
    replace (- coherence Pi * l1 Pi x * Rabs (x j)) with (- coherence Pi * Rabs (x j) * l1 Pi x) by ring.
    unfold l1. gather. apply sum_le. intros i Hi. unfold delta. destruct (Nat.eqb_spec i j) as [->|Hne].
    - rewrite <- norm_square, Hunit, (Rmult_assoc (- _)), Rabs_square by easy. lra.
    - generalize (le_coherence j i Hj Hi (not_eq_sym Hne)) (Rle_abs (- (x j * (x i * <<atom Pi i, atom Pi j>>)))).
      rewrite Rabs_Ropp, !Rabs_mult. generalize (Rmult_le_pos _ _ (Rabs_pos (x j)) (Rabs_pos (x i))).
      unfold correlation. nra.
  Qed.

  (** Under Theorem 14's hypothesis, the inliers stretch every l1 norm by some [r] above the coherence. *)
  Lemma stretch : unit_atoms Pi -> Theorem14 Pi -> (exists j, inlier Pi j) /\
    exists r, 0 < r /\ coherence Pi < r * r /\
    forall x v, subspace_sparse Pi x -> represents Pi x v -> r * l1 Pi x <= norm D v.
  Proof.
    intros Hunit H. red in H. assert (Hmu : 0 <= coherence Pi) by apply maximum_nonneg.
    destruct count_cases as [Hzero|[HM Hsome]]; [rewrite Hzero in H; replace (1 / _) with (-1) in H by field; lra|].
    split; [easy|]. apply lt_div_iff in H; [|lra]. set (kappa := (1 + coherence Pi) / M - coherence Pi).
    assert (Hkappa : (kappa + coherence Pi) * M = 1 + coherence Pi) by (unfold kappa; field; lra).
    assert (Hgap : coherence Pi < kappa) by (apply Rmult_lt_reg_r with M; lra).
    exists (sqrt kappa). split; [apply sqrt_lt_R0; lra|]. rewrite sqrt_sqrt by lra. split; [easy|].
    intros x v Hx%l1_le_l2 Hv%(gram_bound x v Hunit).
    rewrite <- (sqrt_square _ (l1_nonneg Pi x)), <- sqrt_mult_alt by lra. apply sqrt_le_1_alt.
    rewrite <- Hkappa in Hv. apply (Rmult_le_compat_l (kappa + coherence Pi)) in Hx; lra.
  Qed.

  Definition independent_inliers :=
    forall x, subspace_sparse Pi x -> represents Pi x (fun _ => 0) -> equal N x (fun _ => 0).

  Theorem Theorem14_independent : unit_atoms Pi -> Theorem14 Pi -> independent_inliers.
  Proof.
    intros Hunit H x Hx Hzero j Hj. destruct (stretch Hunit H) as (_ & r & Hr & _ & Hstretch).
    apply (l1_zero Pi); [|easy]. specialize (Hstretch x _ Hx Hzero).
    unfold norm in Hstretch. rewrite dot_zero, sqrt_0 in Hstretch by easy. nra.
  Qed.

  Theorem Theorem14_PRC : unit_atoms Pi -> Theorem14 Pi -> PRC Pi.
  Proof.
    intros Hunit H. destruct (stretch Hunit H) as ([j Hj] & r & Hr & Hgap & Hstretch).
    assert (Hnonzero : nonzero Pi (atom Pi j)) by (red; rewrite Hunit by apply Hj; lra).
    assert (Hmu : 0 <= coherence Pi) by apply maximum_nonneg.
    apply (condition_intro _ (atom Pi j) (coherence Pi / r) r); eauto using span_inlier, nontrivial_span.
    - split; [apply le_div_iff|apply div_lt_iff]; lra.
    - intros v (x & Hx & Hv) k Hk. apply Rle_trans with (coherence Pi * l1 Pi x).
      + unfold correlation. rewrite dot_comm. apply holder; [easy|].
        intros i [Hi|Hi]%inlier_or_outlier; [right|auto].
        apply le_coherence; [apply Hk|apply Hi|]. intros ->. now apply (not_both Pi i).
      + unfold Rdiv. rewrite Rmult_assoc, (Rmult_comm (/ r)). apply Rmult_le_compat_l; [easy|].
        apply le_div_iff; [easy|]. rewrite Rmult_comm. auto.
    - intros w (x & Hx & Hw).
      pose proof (maximum_nonneg N (marked Pi) (correlation Pi w) : 0 <= inlier_max Pi w) as Hmax.
      destruct (norm_cases D w) as [Hpos|[-> _]]; [|lra].
      pose proof (weak_duality Pi x w w Hx Hw) as Hweak.
      rewrite Rabs_pos_eq, <- norm_square in Hweak by apply dot_nonneg.
      specialize (Hstretch x w Hx Hw). apply Rmult_le_reg_r with (norm D w); [easy|]. nra.
  Qed.
End Ladder.

(** ** The paper's theorems.  Only Theorem 14 needs unit atoms, and none needs the outliers to lie outside the span. *)

Theorem ladder Pi :
  (unit_atoms Pi -> Theorem14 Pi -> PRC Pi) /\ (PRC Pi -> DRC Pi) /\ (DRC Pi -> OMP Pi) /\ (OMP Pi -> BP Pi).
Proof. auto 6 using Theorem14_PRC, PRC_DRC, DRC_OMP, OMP_BP. Qed.

Theorem theorem_4 Pi : PRC Pi -> BP Pi /\ OMP Pi.
Proof. pose proof (ladder Pi). tauto. Qed.

Theorem theorem_5 Pi : DRC Pi -> BP Pi /\ OMP Pi.
Proof. pose proof (ladder Pi). tauto. Qed.

Theorem theorem_9 Pi :
  OMP Pi <-> forall xi, in_span Pi xi -> nonzero Pi xi -> inlier_max Pi xi > outlier_max Pi xi.
Proof.
  split.
  - intros H%OMP_elim xi Hxi Hnonzero. apply maximum_lt; [now apply best_inlier|].
    intros k [? ?%negb_true_iff]. now apply H.
  - intros H. apply OMP_intro. intros xi k Hxi Hnonzero Hk%(le_outlier_max Pi xi).
    specialize (H xi Hxi Hnonzero). lra.
Qed.

Theorem theorem_14 Pi : unit_atoms Pi -> Theorem14 Pi -> independent_inliers Pi /\ PRC Pi /\ DRC Pi.
Proof. pose proof (ladder Pi). pose proof (Theorem14_independent Pi). tauto. Qed.
